version: 1
title: Sales
table: {name: sales, path: sales.csv}
layouts:
  rows: {format: csv}
grid: {shuffle: [7], hilbert: ["id, amount"], page_rows: [30]}
queries:
  cheap: SELECT sum(id) FROM sales WHERE amount < 10
weights: {cheap: 2}
own_readers:
  pages: {techniques: [page_index]}
readers: [pages]
views:
  - {title: Pages, answer: cheap, reads: [{}], page_map: true, gain_decimals: 1}
