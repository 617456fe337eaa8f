version: 1
title: Three columns of fifty against whole records, in row and column formats

table: {name: wide, generate: wide}

layouts:
  csv: {file: wide.csv}
  avro: {file: wide.avro}
  parquet: {codec: uncompressed}

queries:
  analysis: SELECT c05, sum(c01), max(c02) FROM wide GROUP BY c05
  records: SELECT * FROM wide WHERE _row IN (7, 21000, 42000, 63000, 84000)

repeats: 3

views:
  - title: An analytical read needs three columns
    counters: [values_read, accesses, bytes_fetched, requests]
    reads: [{queries: [analysis]}]

  - title: A transactional read needs five whole records
    counters: [values_read, accesses, bytes_fetched, requests]
    reads: [{queries: [records]}]
    note: >
      The row files are given a table of row offsets, as a database has an index. Building it is in their time, but not
      in their counters.
