# One question about a small table of water-meter readings, asked of five files in five ways.
version: 1
title: Water-meter readings
about: >
  One question is asked of the same rows in five files, by five readers. Each reader adds a technique for reading less.
  "Values read" counts the values that a query was handed. "Accesses" counts the separate places that it asked for.

table:
  name: meters
  generate: meters

# Nothing is compressed, so that bytes compare across formats and single records can be fetched.
layouts:
  csv: {file: meters.csv}
  avro: {file: meters.avro}
  period: {page_rows: 512, codec: uncompressed}
  subscriber: {page_rows: 512, codec: uncompressed, sort: "subscriber_id, period"}
  shuffled: {page_rows: 512, codec: uncompressed, shuffle: 99}

queries:
  march: SELECT region, sum(reading_m3) FROM meters WHERE period = '2024-03' GROUP BY region ORDER BY region
  january: SELECT region, sum(reading_m3) FROM meters WHERE period = '2024-01' GROUP BY region ORDER BY region
  heavy-use: SELECT region, sum(reading_m3) FROM meters WHERE tier <> '0-10' GROUP BY region ORDER BY region
  records: SELECT * FROM meters WHERE _row IN (0, 320, 640, 960, 1280, 1600, 1920, 2240, 2560, 2880)

readers: [early, late, skip, full, stock]

views:
  - title: The question
    answer: march

  - title: Each technique reads fewer values (period order)
    compare: values_read
    gain_decimals: 1
    reads:
      - {queries: [march], layouts: [csv, avro], readers: [early]}
      - {queries: [march], layouts: [period]}

  - title: Skipping depends on the order of the rows
    compare: values_read
    page_map: true
    reads:
      - {queries: [march], layouts: [period, subscriber, shuffled], readers: [skip]}

  - title: Late materialization gains less as more rows match
    compare: values_read
    gain_decimals: 2
    reads:
      - {queries: [march, january, heavy-use], layouts: [period], readers: [early, late]}

  - title: Fetching ten whole records favours the row files
    compare: accesses
    reads:
      - {queries: [records], layouts: [csv, avro, period], readers: [late]}
