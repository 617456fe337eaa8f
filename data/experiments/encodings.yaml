version: 1
title: What each encoding and codec makes of each column, and what sorting changes
about: >
  An encoding stores a column's values in fewer bytes, and a codec then compresses the pages.
  A dictionary gains when values repeat, and deltas gain when they are close together. Sorting helps both.
  A dictionary loses when values hardly repeat, and a strong codec takes longer to read.

table: {name: sales, generate: sales, scale: 0.3}

# The encodings are shown uncompressed. Delta takes no doubles, and byte stream split takes nothing else.
layouts:
  plain: {encoding: plain, codec: uncompressed}
  dictionary: {encoding: dictionary, codec: uncompressed}
  dictionary-sorted: {encoding: dictionary, codec: uncompressed, sort: "channel, store, quantity"}
  delta: {encoding: delta, codec: uncompressed, columns: {weight_kg: {encoding: plain}}}
  delta-sorted: {encoding: delta, codec: uncompressed, sort: order_id, columns: {weight_kg: {encoding: plain}}}
  snappy: {encoding: plain, codec: snappy}
  lz4: {encoding: plain, codec: lz4_raw}
  gzip: {encoding: plain, codec: gzip}
  zstd: {encoding: plain, codec: zstd}
  zstd-split: {encoding: plain, codec: zstd, columns: {weight_kg: {encoding: byte_stream_split}}}

queries:
  order_id: SELECT max(order_id) FROM sales
  date_key: SELECT max(date_key) FROM sales
  product_key: SELECT max(product_key) FROM sales
  store: SELECT count(*) FROM sales WHERE store = 'store-07'
  channel: SELECT count(*) FROM sales WHERE channel = 'web'
  quantity: SELECT sum(quantity) FROM sales
  price: SELECT sum(price) FROM sales
  weight_kg: SELECT sum(weight_kg) FROM sales

readers: [early]
repeats: 9

views:
  - title: The size of each column
    sizes: true
    reads: [{}]
    note: >
      A dictionary gains most where equal values follow each other, as in date_key and in the keys of dictionary-sorted.
      It loses on order_id and weight_kg, whose values hardly repeat.

  - title: Milliseconds to read and decode each column
    times: true
    reads: [{}]
