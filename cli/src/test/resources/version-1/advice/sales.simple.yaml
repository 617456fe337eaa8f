# Written by pqlab advise (cc338c1f)
version: 1
format: parquet
row_group_rows: 2048
codec: zstd
