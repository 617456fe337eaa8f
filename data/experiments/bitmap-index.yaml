version: 1
title: Bitmap indexes against min and max, on sorted and shuffled rows
about: >
  A bitmap index lists the rows that hold each value of a column. A filter then combines those lists, and need not read the column.
  It gains when few rows match and the table is not sorted by the filter. It loses when most rows match.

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
  - title: "Gain: few rows match"
    counters: [rows_matched, values_read, bytes_fetched, requests]
    reads: [{queries: [narrow], layouts: [shuffled, sorted]}]
    note: >
      Reader zone-maps has only each page's min and max, which are also called zone maps. On shuffled rows they skip nothing.
      On sorted rows they already skip nearly as much as the bitmaps. The gain is in bytes: on a fast disk, decoding the bitmaps
      can take longer than it saves.

  - title: "Loss: most of the shuffled rows match, so their bitmaps are larger than the column"
    counters: [rows_matched, values_read, bytes_fetched, requests]
    reads: [{queries: [broad], layouts: [shuffled]}]
