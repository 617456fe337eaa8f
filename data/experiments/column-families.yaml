version: 1
title: Column families, between rows and columns
about: >
  A column family stores some columns together, row by row. That lies between a row file and a column file.
  It gains when a query stays within one family. It loses when a query takes a column from each.

table: {name: wide, generate: wide}

# Columns that no family names make one more.
layouts:
  rows: {file: rows.avro}
  families:
    families:
      - [id, c01, c02, c03, c04, c05, c06, c07, c08, c09]
      - [c10, c11, c12, c13, c14, c15, c16, c17, c18, c19]
      - [c20, c21, c22, c23, c24, c25, c26, c27, c28, c29]
      - [c30, c31, c32, c33, c34, c35, c36, c37, c38, c39]
  columns: {codec: uncompressed}

queries:
  within: SELECT c05, sum(c01), max(c02) FROM wide GROUP BY c05
  across: SELECT c05, sum(c11), sum(c21), sum(c31), sum(c41) FROM wide GROUP BY c05
  records: SELECT * FROM wide WHERE _row IN (7, 21000, 42000, 63000, 84000)

repeats: 3

views:
  - title: "Gain over rows: three columns of one family"
    compare: values_read
    counters: [values_read, accesses, bytes_fetched]
    reads: [{queries: [within]}]

  - title: "Gain over columns: five whole records"
    compare: accesses
    counters: [values_read, accesses, bytes_fetched]
    reads: [{queries: [records], layouts: [columns, families, rows]}]

  - title: "Loss: one column of each family"
    compare: values_read
    counters: [values_read, accesses, bytes_fetched]
    reads: [{queries: [across]}]
    note: Every family is read in full, and each also holds the row's key.
