# Spark's file source leaves skipping to parquet-java. Checked against parquet-java 1.18.2 by `bench/run engines`.
version: 1
techniques: [partitions, row_group_statistics, page_index, dictionary_filter, bloom_filter]
