version: 1
title: Sorted batches piling up, against the cost of merging them
about: >
  New rows arrive in batches, and each batch becomes a small sorted file. Compaction merges those files into one.
  It gains for lookups by the sort key. It costs more writing, and it loses for queries on the newest rows.

table: {name: sales, generate: sales, scale: 0.3}

# Each layout ends with the same rows. They come in date order, and each batch is sorted by product.
layouts:
  batches-1: {sort: product_key, page_rows: 2000, ingest: {batches: 1}}
  batches-5: {sort: product_key, page_rows: 2000, ingest: {batches: 5}}
  batches-25: {sort: product_key, page_rows: 2000, ingest: {batches: 25}}
  compact-at-10: {sort: product_key, page_rows: 2000, ingest: {batches: 25, compact_every: 10}}
  compact-always: {sort: product_key, page_rows: 2000, ingest: {batches: 25, compact_every: 1}}

queries:
  product: SELECT count(*), sum(price), sum(weight_kg) FROM sales WHERE product_key = 1234
  recent: SELECT count(*), sum(price), sum(weight_kg) FROM sales WHERE date_key >= 1800

repeats: 9

views:
  - title: "Gain from compaction: a lookup by the sort key reads a little of every file"
    counters: [row_groups_read, pages_read, bytes_fetched, requests]
    reads: [{queries: [product], layouts: [batches-25, compact-at-10, compact-always, batches-5, batches-1]}]
    note: The column "Bytes written" above shows what each layout paid for that.

  - title: "Loss from compaction: it mixes the dates, which the batches kept apart"
    counters: [row_groups_read, pages_read, bytes_fetched, requests]
    reads: [{queries: [recent], layouts: [batches-25, compact-at-10, compact-always, batches-5, batches-1]}]
    note: Layout compact-at-10 escapes this for now, because its last five batches have not been merged yet.
