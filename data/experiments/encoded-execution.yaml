version: 1
title: Filtering and summing on dictionary ids and runs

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
  - title: A run is decoded, tested and summed once
    counters: [values_read, values_decoded]
    reads: [{layouts: [runs]}]

  - title: Without runs every id is still decoded, though text is compared only once for each entry
    counters: [values_read, values_decoded]
    reads: [{layouts: [scattered]}]
