version: 1
title: Bitmap indexes against min and max, on sorted and shuffled rows

table: {name: sales, generate: sales}

layouts:
  sorted: {sort: "store, channel, quantity", page_rows: 5000, bitmap_index: [store, channel, quantity]}
  shuffled: {shuffle: 1, page_rows: 5000, bitmap_index: [store, channel, quantity]}

queries:
  narrow: SELECT sum(price) FROM sales WHERE store IN ('store-07', 'store-31') AND channel = 'phone' AND quantity = 10
  broad: SELECT sum(price) FROM sales WHERE quantity > 1

own_readers:
  zone-maps: {based_on: full, without: [bitmap_index]}
  bitmaps: {based_on: full}
readers: [zone-maps, bitmaps]
repeats: 9

views:
  - title: IN is an OR of bitmaps, and AND is their AND
    counters: [rows_matched, values_read, bytes_fetched, requests]
    reads: [{queries: [narrow]}]
    note: Sorted rows make runs, and so tiny bitmaps, but there min and max already skip nearly as much.

  - title: When most rows match, their bitmaps are larger than the column
    counters: [rows_matched, values_read, bytes_fetched, requests]
    reads: [{queries: [broad], layouts: [shuffled]}]
