version: 1
title: What each encoding and codec makes of each column, and what sorting changes
about: >
  An encoding stores a column's values in fewer bytes, and a codec then compresses the pages.
  A dictionary gains when values repeat, and deltas gain when they are close together. Sorting helps the columns that are sorted by.
  A dictionary loses when values hardly repeat. A sort can grow other columns, and a strong codec takes longer to read.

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
  - title: "Gain: a dictionary for text that repeats, and more so once it is sorted"
    counters: [bytes_fetched]
    reads: [{queries: [store], layouts: [plain, dictionary, dictionary-sorted]}]

  - title: "Gain for deltas, and loss for a dictionary: ids that never repeat"
    counters: [bytes_fetched]
    reads: [{queries: [order_id], layouts: [plain, delta, delta-sorted, dictionary]}]

  - title: "Loss: sorting by other columns scatters the dates"
    counters: [bytes_fetched]
    reads: [{queries: [date_key], layouts: [dictionary, dictionary-sorted]}]

  - title: "Gain: codecs, on floats that hardly repeat"
    counters: [bytes_fetched]
    reads: [{queries: [weight_kg], layouts: [plain, snappy, lz4, gzip, zstd, zstd-split]}]
    note: Byte stream split stores the first bytes of all the floats together, then the second bytes, and so on. A codec can then compress the similar ones.

  - title: The size of each column
    sizes: true
    reads: [{}]
    note: >
      A dictionary gains most where equal values follow each other, as in date_key and in the keys of dictionary-sorted.
      It loses on order_id and weight_kg, whose values hardly repeat.

  - title: Milliseconds to read and decode each column
    times: true
    reads: [{}]
