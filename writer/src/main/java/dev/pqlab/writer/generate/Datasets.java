package dev.pqlab.writer.generate;

import dev.pqlab.core.error.Names;
import dev.pqlab.core.vector.BatchSource;
import java.util.List;
import java.util.Map;

/** The datasets that can be generated, by name. */
public final class Datasets {
    public static final List<String> NAMES = List.of("meters", "sales", "tpch", "wide");

    private Datasets() {}

    /** A dataset's tables, by name. */
    public static Map<String, BatchSource> tables(String dataset, double scale) {
        return switch (dataset) {
            case "meters" -> Map.of(dataset, new MeterReadings(scale));
            case "sales" -> Sales.tables(scale);
            case "wide" -> Map.of(dataset, Wide.table(scale));
            case "tpch" -> Tpch.tables(scale);
            default -> throw Names.unknown("dataset", dataset, NAMES);
        };
    }

    /** One table: the dataset's only one, or the one that a name such as {@code tpch.lineitem} picks. */
    public static BatchSource named(String name, double scale) {
        String[] parts = name.split("\\.", 2);
        Map<String, BatchSource> tables = tables(parts[0], scale);
        BatchSource table = tables.get(parts[parts.length - 1]);
        if (table == null) {
            throw Names.unknown(
                    "table",
                    name,
                    tables.keySet().stream().map(each -> parts[0] + "." + each).toList());
        }
        return table;
    }
}
