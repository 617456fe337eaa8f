# Spark's file source leaves skipping to parquet-java. Checked against parquet-java 1.18.2 by `bench/run engines`.
version: 1
title: Spark
techniques: [partitions, row_group_statistics, page_index, dictionary_filter, bloom_filter]
cannot_read: [byte_stream_split, uuid, time, nanoseconds, interval]
