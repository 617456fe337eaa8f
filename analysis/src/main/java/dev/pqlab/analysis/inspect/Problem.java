package dev.pqlab.analysis.inspect;

import dev.pqlab.advisor.recipe.KnownEngine;
import dev.pqlab.core.error.Labelled;
import dev.pqlab.core.error.Names;
import dev.pqlab.reader.TableFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kinds of finding, each with the settings by which the usual writers avoid it. An empty setting means that there is none. */
public enum Problem implements Labelled {
    UNREADABLE_TYPE("A type that the engine cannot read", "", "", "", ""),
    UNREADABLE_ENCODING(
            "An encoding that the engine cannot read",
            "parquet.enable.bytestreamsplit=false",
            "PARQUET_VERSION V1",
            "use_byte_stream_split=False",
            ""),
    ROW_FORMAT("Rows instead of columns", "", "", "", ""),
    SMALL_FILES(
            "Small files",
            "the hint /*+ REBALANCE */, with the partition columns if there are any",
            "PER_THREAD_OUTPUT false",
            "one call of write_dataset for all the rows",
            "write.distribution-mode=hash"),
    SMALL_PARTITIONS("Small partitions", "", "", "", ""),
    SKEWED_PARTITIONS(
            "Skewed partitions",
            "spark.sql.files.maxRecordsPerFile=ROWS",
            "FILE_SIZE_BYTES '128MB'",
            "max_rows_per_file=ROWS",
            "write.target-file-size-bytes=134217728"),
    SMALL_ROW_GROUPS(
            "Small row groups",
            "parquet.block.size=134217728",
            "ROW_GROUP_SIZE ROWS",
            "row_group_size=ROWS, with that many rows in each write",
            "write.parquet.row-group-size-bytes=134217728"),
    HUGE_ROW_GROUPS(
            "Huge row groups",
            "parquet.block.size=134217728",
            "ROW_GROUP_SIZE ROWS",
            "row_group_size=ROWS",
            "write.parquet.row-group-size-bytes=134217728"),
    LARGE_FOOTERS("Large footers", "", "", "", ""),
    NO_STATISTICS("No min and max", "parquet.column.statistics.enabled=true", "", "write_statistics=True", ""),
    NO_PAGE_INDEX("No page index", "", "", "write_page_index=True", ""),
    INT96_TIMESTAMPS(
            "Timestamps without min and max",
            "spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS",
            "",
            "use_deprecated_int96_timestamps=False",
            ""),
    UNSKIPPABLE_TYPE("A type that the engine cannot skip by", "", "", "", ""),
    NO_COMPRESSION(
            "No compression",
            "spark.sql.parquet.compression.codec=zstd",
            "COMPRESSION zstd",
            "compression=\"zstd\"",
            "write.parquet.compression-codec=zstd"),
    NO_DICTIONARY(
            "No dictionary",
            "parquet.enable.dictionary=true",
            "the default DICTIONARY_SIZE_LIMIT",
            "use_dictionary=True",
            ""),
    DELETES("Piled-up deletes", "", "", "", "");

    private final String title;
    private final String inSpark;
    private final String inDuckDb;
    private final String inPyarrow;
    private final String inIceberg;

    Problem(String title, String inSpark, String inDuckDb, String inPyarrow, String inIceberg) {
        this.title = title;
        this.inSpark = inSpark;
        this.inDuckDb = inDuckDb;
        this.inPyarrow = inPyarrow;
        this.inIceberg = inIceberg;
    }

    public String title() {
        return title;
    }

    public static Problem named(String label) {
        return Names.constant("finding", label, values());
    }

    /** A sentence that tells a table's writer how to avoid it. Null stands for an unknown writer, and for plain files. */
    Optional<String> prevention(@Nullable KnownEngine writer, @Nullable TableFormat format, long rows) {
        if (format == TableFormat.ICEBERG) {
            return sentence(
                    "For later writes, set the table property %s."
                            + (this == SMALL_FILES
                                    ? " If each load is small, no setting helps: repeat the cure now and then."
                                    : ""),
                    inIceberg,
                    rows);
        }
        return writer == null
                ? Optional.empty()
                : switch (writer) {
                    case SPARK -> sentence("In Spark, write with %s.", inSpark, rows);
                    case DUCKDB -> sentence("In DuckDB, write with %s.", inDuckDb, rows);
                    case PYARROW -> sentence("In pyarrow, write with %s.", inPyarrow, rows);
                    case TRINO -> Optional.empty();
                };
    }

    private static Optional<String> sentence(String form, String setting, long rows) {
        return setting.isEmpty()
                ? Optional.empty()
                : Optional.of(form.formatted(setting.replace("ROWS", String.valueOf(rows))));
    }
}
