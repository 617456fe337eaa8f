version: 1
title: Three columns of fifty against whole records, in row and column formats
about: >
  A row file stores each record together, and a column file stores each column together.
  Columns gain when a query needs a few of them. They lose when it needs a few whole records.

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
  - title: "Gain for columns: a query that needs three of them"
    counters: [values_read, accesses, bytes_fetched, requests]
    reads: [{queries: [analysis]}]

  - title: "Loss for columns: a query that needs five whole records"
    counters: [values_read, accesses, bytes_fetched, requests]
    reads: [{queries: [records]}]
    note: >
      The row files are given a list of where each row starts, like a database's index. Building that list is part of
      their time, but not of their bytes.
