version: 1
title: Bloom filters for lookups that min and max cannot help

table: {name: sales, generate: sales}

layouts:
  none: {row_group_rows: 20000}
  fpp-50: {row_group_rows: 20000, columns: {order_id: {bloom: true, bloom_fpp: 0.5}}}
  fpp-10: {row_group_rows: 20000, columns: {order_id: {bloom: true, bloom_fpp: 0.1}}}
  fpp-1: {row_group_rows: 20000, columns: {order_id: {bloom: true, bloom_fpp: 0.01}}}
  fpp-001: {row_group_rows: 20000, columns: {order_id: {bloom: true, bloom_fpp: 0.0001}}}

queries:
  present: SELECT store, price FROM sales WHERE order_id = 108975746574
  absent: SELECT store, price FROM sales WHERE order_id = 500000000000
  range: SELECT count(*) FROM sales WHERE order_id BETWEEN 500000000000 AND 500100000000

repeats: 9

views:
  - title: One order, in one of 50 row groups
    counters: [table_bytes, row_groups_read, bytes_fetched, requests]
    reads: [{queries: [present]}]
    note: >
      The layouts are named by their rate of false positives in percent. A filter's size is a power of two, so its true
      rate is often lower. Past some size, the filters cost more to fetch than the row groups that they rule out.

  - title: An order that does not exist, for which every row group read is a false positive
    counters: [row_groups_read, bytes_fetched, requests]
    reads: [{queries: [absent]}]

  - title: A filter is no help with a range
    counters: [row_groups_read, bytes_fetched, requests]
    reads: [{queries: [range], layouts: [none, fpp-1]}]
