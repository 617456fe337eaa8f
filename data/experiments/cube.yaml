version: 1
title: Stored aggregates, rolled up to answer a query
about: >
  A cube stores counts and sums for each combination of a few columns. A query can add those up instead of reading the table.
  It gains when the cube has far fewer rows than the table. It does nothing for a query on other columns.

table: {name: sales, generate: sales}

layouts:
  none: {}
  cube: {cube: {by: [store, channel, quantity], measures: [price, weight_kg]}}
  too-fine: {cube: {by: [store, product_key, channel, quantity], measures: [price, weight_kg]}}

queries:
  covered: >
    SELECT channel, count(*) AS sales, sum(price), avg(price), max(weight_kg)
    FROM sales WHERE quantity >= 5 AND store < 'store-25' GROUP BY channel ORDER BY channel
  other-column: SELECT channel, sum(price) FROM sales WHERE date_key < 365 GROUP BY channel
  other-sum: SELECT channel, sum(price * quantity) FROM sales GROUP BY channel

repeats: 9

views:
  - title: The question
    answer: covered

  - title: "Gain: a small cube answers the question"
    counters: [values_read, bytes_fetched]
    reads: [{queries: [covered]}]
    note: The cube in too-fine has nearly as many rows as the table. It takes more room than the table, and saves little or nothing.

  - title: "No gain: queries that the cube does not cover"
    counters: [values_read, bytes_fetched]
    reads: [{queries: [other-column, other-sum], layouts: [none, cube]}]
