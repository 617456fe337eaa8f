# Written by pqlab advise (dd8cd36a)
version: 1
format: parquet
