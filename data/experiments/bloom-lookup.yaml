version: 1
title: Bloom filters for lookups that min and max cannot help
about: >
  A bloom filter can prove that a row group lacks a value. Sometimes it lets a row group through that lacks the value too, which is a false positive.
  It gains when you look up one of many scattered ids. It does nothing for a range, and a very exact filter is costly to fetch.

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
  - title: "Gain: one order, in one of 50 row groups"
    counters: [table_bytes, row_groups_read, bytes_fetched, requests]
    reads: [{queries: [present]}]
    note: >
      A filter's size is a power of two, so its true rate of false positives is often lower than the one asked for.
      Past some size, the filters cost more to fetch than the row groups that they rule out.

  - title: "Gain: an order that does not exist"
    counters: [row_groups_read, bytes_fetched, requests]
    reads: [{queries: [absent]}]
    note: With a filter, every row group that is read here is a false positive.

  - title: "No gain: a range of ids"
    counters: [row_groups_read, bytes_fetched, requests]
    reads: [{queries: [range], layouts: [none, fpp-1]}]
