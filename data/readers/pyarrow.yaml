# Checked against the dataset reader of pyarrow 23.0.1 by `bench/run engines`.
version: 1
techniques: [partitions, row_group_statistics]
merge_gap_bytes: 8192
footer_guess_bytes: 65536
cannot_read: [overflowing_deltas]
