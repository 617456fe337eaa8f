# Checked against DuckDB 2.0.0 on local files by `bench/run engines`.
version: 1
title: DuckDB
techniques: [partitions, row_group_statistics, bloom_filter, functions, late_materialization, encoded_execution]
merge_gap_bytes: 4096
footer_guess_bytes: 16384
chunk_overhead_bytes: 2300  # measured by `bench/run overhead`
