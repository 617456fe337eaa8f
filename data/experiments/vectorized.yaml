version: 1
title: Computing on one row at a time, and on batches of them
about: >
  A reader can compute on one row at a time, or on a batch of rows. Every reader here decodes the same values, so only the time differs.
  Batches gain a great deal, up to some thousands of rows. Larger ones gain nothing more, and can be slower.

table: {name: sales, generate: sales, scale: 0.4}

layouts:
  parquet: {page_rows: 100000}

queries:
  compute: >
    SELECT sum(price * quantity * (1 - 0.07) + 0.5 * quantity), sum(weight_kg * weight_kg * 1.5 + weight_kg / 3),
           max(quantity * 17 + product_key * 3 - date_key)
    FROM sales WHERE weight_kg * 2 < 7.9

own_readers:
  rows-1: {based_on: early, batch_rows: 1}
  rows-16: {based_on: early, batch_rows: 16}
  rows-256: {based_on: early, batch_rows: 256}
  rows-4096: {based_on: early, batch_rows: 4096}
  rows-65536: {based_on: early, batch_rows: 65536}
readers: [stock, rows-1, rows-16, rows-256, rows-4096, rows-65536]
repeats: 5

views:
  - title: "Gain: the same work takes less time in larger batches"
    compare: time
    counters: [values_decoded, bytes_fetched]
    reads: [{readers: [rows-1, rows-16, rows-256, rows-4096, rows-65536, stock]}]
    note: >
      Batches lose only when they are too large for the processor's cache, and then by little. Reader stock is here for
      comparison, and uses one thread.

  - title: "Gain: columns as arrays take less memory than a record for each row"
    memory: true
    reads: [{}]
