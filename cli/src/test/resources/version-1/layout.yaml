version: 1
format: parquet
sort: id DESC
tree:
  - amount < 50
  - page
  - row group
row_group_rows: 100
page_rows: 20
codec: zstd
level: 5
encoding: auto
columns:
  city: {encoding: dictionary, bloom: true, bloom_fpp: 0.1, codec: gzip, level: 2}
bitmap_index: [city]
cube: {by: [city], measures: [amount]}
copies:
  - {sort: amount, page_rows: 10, encoding: plain}
