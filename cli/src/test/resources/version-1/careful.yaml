version: 1
based_on: spark
without: [dictionary_filter]
merge_gap_bytes: 64
footer_guess_bytes: 128
batch_rows: 50
