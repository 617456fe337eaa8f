package dev.pqlab.advisor.recipe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.advisor.search.OrderTerm;
import dev.pqlab.advisor.search.SqlOrder;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.snapshot.TableLog;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Declares a layout on an Iceberg table, so that Spark's later writes follow it, and rewrites the old rows. */
public final class IcebergRecipe extends TableRecipe {
    static final IcebergRecipe WRITER = new IcebergRecipe();

    private static final String USE_CATALOG = "-- First make the table's catalog the current one: USE my_catalog;\n";

    /**
     * Iceberg declares a row group's bytes and not its rows. But its writer checks the size only at fixed numbers of rows.
     * So the size is set too low, to this share of what the rows take now. The row group then ends at the first check.
     */
    private static final double SHARE_OF_PRESENT_SIZE = 0.25;

    private static final long USUAL_OPEN_FILE_COST = 4 << 20;
    private static final String ALL_FILES = "'rewrite-all', 'true'";

    private IcebergRecipe() {}

    @Override
    public TableFormat format() {
        return TableFormat.ICEBERG;
    }

    /** A call of one of Iceberg's procedures on a table. */
    public static String call(String procedure, List<String> table, String arguments) {
        return USE_CATALOG + WRITER.callOn(procedure, table, arguments);
    }

    private String callOn(String procedure, List<String> table, String arguments) {
        return "CALL system.%s(table => %s, %s);\n".formatted(procedure, text(nameOf(table)), arguments);
    }

    private String nameOf(List<String> parts) {
        return parts.stream().map(this::name).collect(Collectors.joining("."));
    }

    @Override
    List<Map.Entry<SqlOrder, RowOrder>> orders(List<OrderTerm> columns, TableLog log) {
        SqlOrder order = new SqlOrder(null, columns);
        return List.of(Map.entry(order, order.rowOrder()));
    }

    @Override
    String statements(Job job) {
        List<String> table = requireNonNull(job.table().log()).fullName();
        String keys = job.order().keys().stream()
                .map(key -> key.in(this) + " NULLS LAST")
                .collect(Collectors.joining(", "));
        String order = keys.isEmpty()
                ? ""
                : "ALTER TABLE %s WRITE %sORDERED BY %s;\n"
                        .formatted(nameOf(table), job.isPartitioned() ? "DISTRIBUTED BY PARTITION LOCALLY " : "", keys);
        return """
                %s-- New rows then follow this layout. The table keeps its partitions.
                %sALTER TABLE %s SET TBLPROPERTIES (
                %s
                );
                -- This rewrites the old rows. Leave it out if you run pqlab optimize.
                %s""".formatted(
                        USE_CATALOG,
                        order,
                        nameOf(table),
                        properties(job).entrySet().stream()
                                .map(property -> "  " + text(property.getKey()) + " = "
                                        + text(property.getValue().toString()))
                                .collect(Collectors.joining(",\n")),
                        callOn("rewrite_data_files", table, rewriting(job, ALL_FILES)));
    }

    private static String rewriting(Job job, String options) {
        return "strategy => '%s', options => map(%s)"
                .formatted(job.order().keys().isEmpty() ? "binpack" : "sort", options);
    }

    /** Hidden partitions have no value to name, so there the call takes those that have small files. */
    @Override
    String partitionStatements(Job job) {
        return call(
                "rewrite_data_files",
                requireNonNull(job.table().log()).fullName(),
                newestPartition(job)
                        .map(condition -> rewriting(job, ALL_FILES) + ", where => " + text(condition))
                        .orElse(rewriting(job, "'min-input-files', '2'")));
    }

    private static Map<String, Object> properties(Job job) {
        Layout layout = job.layout();
        int rows = requireNonNull(layout.rowGroupRows());
        String parquet = "write.parquet.";
        Map<String, Object> properties = new LinkedHashMap<>();
        properties.put(
                parquet + "compression-codec",
                requireNonNull(layout.fileSettings().codec()).label());
        long groupBytes = (long) Math.ceil(rows * job.table().bytesPerRow());
        properties.put(parquet + "row-group-size-bytes", Math.min(Integer.MAX_VALUE, (long)
                Math.ceil(SHARE_OF_PRESENT_SIZE * (double) groupBytes)));
        // Spark counts each row group as this much at least, and reads the footer again for each task that they fill.
        if (groupBytes < USUAL_OPEN_FILE_COST) {
            properties.put("read.split.open-file-cost", groupBytes);
        }
        properties.put(parquet + "row-group-check-min-record-count", rows);
        properties.put(parquet + "row-group-check-max-record-count", rows);
        Optional.ofNullable(layout.pageRows()).ifPresent(page -> properties.put(parquet + "page-row-limit", page));
        Optional.ofNullable(layout.splitting().fileBytes())
                .ifPresent(bytes -> properties.put("write.target-file-size-bytes", bytes));
        for (Field column : job.table().columns()) {
            ColumnSettings settings = layout.columns().getOrDefault(column.name(), ColumnSettings.UNSET);
            if (Wish.rulesOutDictionary(settings) && column.children().isEmpty()) {
                properties.put(parquet + "dict-encoding-enabled.column." + column.name(), false);
            }
            String bloom = parquet + "bloom-filter-enabled.column." + column.name();
            if (Wish.hasBloom(settings)) {
                properties.put(bloom, true);
                properties.put(parquet + "bloom-filter-ndv.column." + column.name(), rows);
                properties.put(
                        parquet + "bloom-filter-fpp.column." + column.name(),
                        requireNonNullElse(settings.bloomFpp(), Wish.USUAL_BLOOM_FPP));
            } else if (requireNonNull(job.table().log()).properties().containsKey(bloom)) {
                properties.put(bloom, false);
            }
        }
        return properties;
    }
}
