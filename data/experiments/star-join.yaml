version: 1
title: A star join, whose dimensions' keys narrow the scan of the facts
about: >
  A large table of sales is joined to small tables, which are called dimensions. The query filters the dimensions first.
  The keys that are left then filter the sales. That gains most when the sales are in order of the key.
  It does nothing when a dimension keeps nearly all its rows.

table: {name: sales, generate: sales, scale: 2}
joined:
  dates: {generate: sales.dates}
  products: {generate: sales.products}
  categories: {generate: sales.categories}

layouts:
  by-date: {}
  shuffled: {shuffle: 1}

queries:
  star: >
    SELECT weekday, category, sum(quantity) AS sold
    FROM sales s
    JOIN dates d ON s.date_key = d.date_key
    JOIN products p ON s.product_key = p.product_key
    JOIN categories c ON p.category_key = c.category_key
    WHERE year = 2023 AND category IN ('candy', 'fruit')
    GROUP BY weekday, category ORDER BY category, sold DESC, weekday
  nearly-all: >
    SELECT weekday, sum(quantity) AS sold
    FROM sales s JOIN dates d ON s.date_key = d.date_key
    WHERE day <> DATE '2022-12-25' GROUP BY weekday

own_readers:
  unfiltered: {based_on: full, without: [join_filter]}
readers: [unfiltered, full]
repeats: 9

views:
  - title: The question
    answer: star

  - title: "Gain: pages are skipped if the sales are in date order"
    counters: [rows_joined, rows_matched, pages_read, pages_total, bytes_fetched]
    reads: [{queries: [star]}]
    note: In both layouts far fewer rows reach the join, because a bloom filter of the keys drops the others.

  - title: "No gain: the dimension keeps nearly all its rows"
    counters: [rows_joined, rows_matched, pages_read, pages_total, bytes_fetched]
    reads: [{queries: [nearly-all], layouts: [by-date]}]
