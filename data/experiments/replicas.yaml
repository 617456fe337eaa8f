version: 1
title: Copies in different orders, each query going to its cheapest
about: >
  A table can be sorted in only one order, so this keeps copies in other orders. Each query reads the copy that costs it least.
  It gains for each query that a copy's order suits. Every copy takes as much room as the table.

table: {name: sales, generate: sales}

layouts:
  one: {page_rows: 5000}
  two:
    page_rows: 5000
    copies:
      - {sort: product_key, page_rows: 5000}
  three:
    page_rows: 5000
    copies:
      - {sort: product_key, page_rows: 5000}
      - {sort: store, page_rows: 5000}

queries:
  by-date: SELECT sum(price), sum(weight_kg) FROM sales WHERE date_key BETWEEN 700 AND 729
  by-product: SELECT sum(price), sum(weight_kg) FROM sales WHERE product_key BETWEEN 400 AND 419
  by-store: SELECT sum(price), sum(weight_kg) FROM sales WHERE store = 'store-12'
  by-quantity: SELECT sum(price) FROM sales WHERE quantity = 3

repeats: 9

views:
  - title: "Gain: all the queries, on one, two and three copies"
    totals: true
    counters: [bytes_fetched, requests]
    reads: [{}]

  - title: "No gain for some: a copy helps only the queries that its order suits"
    counters: [bytes_fetched]
    reads: [{}]
    note: Each copy is stored, and must be written, in full. Choosing among the copies is part of the time, but not of the bytes.
