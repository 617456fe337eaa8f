version: 1
title: Filtering and summing on dictionary ids and runs
about: >
  A column stores each text once, in a dictionary, and a small id for each row. A run stands for many equal ids in a row.
  A reader that works on ids and runs does the same work only once. It gains most on sorted rows, which have long runs.

table: {name: sales, generate: sales, scale: 2}

layouts:
  runs: {sort: "store, quantity"}
  scattered: {}

queries:
  store: SELECT sum(quantity) FROM sales WHERE store LIKE '%7'
  groups: SELECT store, sum(quantity) FROM sales GROUP BY store

# Neither reader skips, so that only the work on encoded data differs.
own_readers:
  decoded: {techniques: [late_materialization]}
  encoded: {techniques: [late_materialization, encoded_execution]}
readers: [decoded, encoded]
repeats: 9

views:
  - title: "Gain: on sorted rows, a run is decoded, tested and summed once"
    compare: values_decoded
    counters: [values_read, values_decoded]
    reads: [{layouts: [runs]}]

  - title: "Less gain: without runs, every id is still decoded"
    compare: values_decoded
    counters: [values_read, values_decoded]
    reads: [{layouts: [scattered]}]
    note: Any time that is saved here comes from comparing each text once, and not once for each row.
