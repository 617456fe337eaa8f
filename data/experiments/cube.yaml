version: 1
title: Stored aggregates, rolled up to answer a query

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

  - title: A cube gains as much as it has fewer rows than the table
    counters: [values_read, bytes_fetched]
    reads: [{queries: [covered]}]

  - title: What it cannot serve is read from the table
    counters: [values_read, bytes_fetched]
    reads: [{queries: [other-column, other-sum], layouts: [none, cube]}]
