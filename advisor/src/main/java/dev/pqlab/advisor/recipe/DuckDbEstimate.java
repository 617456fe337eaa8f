package dev.pqlab.advisor.recipe;

import static java.util.Objects.requireNonNull;

import dev.pqlab.advisor.estimate.Arrangement;
import dev.pqlab.advisor.estimate.Pilot;
import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.sample.Axis;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.ValueIds;
import dev.pqlab.core.vector.Vector;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.ValueEncoding;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A layout as DuckDB would write it: one page for each chunk, and no page index.
 *
 * @param predicted what some scans would do on that file
 */
public record DuckDbEstimate(Layout layout, Blooms blooms, Usage predicted) {
    /** Unless told otherwise, DuckDB keeps a dictionary that has at most one entry for so many rows. */
    private static final int ROWS_PER_ENTRY = 5;

    private static final int CHUNKS_COUNTED = 9;
    private static final int EFFORT = 3;

    /** DuckDB's settings are for the whole file, and it writes a bloom filter only beside a dictionary. */
    public enum Blooms {
        NONE,
        FEW_VALUES,
        EVERY_COLUMN
    }

    static DuckDbEstimate best(
            TrialSetup setup,
            Arrangement arranged,
            Layout sized,
            boolean tryBlooms,
            boolean version2,
            Workload workload) {
        Layout onePage = sized.withPageRows(requireNonNull(sized.rowGroupRows()));
        Pilot pilot = new Pilot(setup, arranged, onePage, workload, EFFORT);
        TableSample table = arranged.sample().table();
        List<Arrangement.RowGroup> groups = Axis.evenly(arranged.rowGroups(sized), CHUNKS_COUNTED);
        List<Integer> few = setup.columns().stream()
                .filter(column -> 2
                                * groups.stream()
                                        .filter(group -> hasFewValues(arranged, column, group))
                                        .count()
                        > groups.size())
                .toList();
        return Arrays.stream(Blooms.values())
                .filter(blooms -> tryBlooms || blooms == Blooms.NONE)
                .map(blooms -> {
                    Map<String, ColumnSettings> columns = new HashMap<>();
                    for (int index : setup.columns()) {
                        Column column = table.schema().column(index);
                        ColumnSettings settings = blooms == Blooms.EVERY_COLUMN || few.contains(index)
                                ? new ColumnSettings(null, null, ValueEncoding.DICTIONARY, blooms != Blooms.NONE, null)
                                : ColumnSettings.encodedAs(version2 ? inVersion2(column.type()) : ValueEncoding.PLAIN);
                        columns.put(
                                column.name(), TableWriter.allows(column, settings) ? settings : ColumnSettings.UNSET);
                    }
                    Layout layout = onePage.withColumns(columns);
                    return new DuckDbEstimate(layout, blooms, pilot.predict(layout, workload));
                })
                .min(Comparator.comparingDouble(copy -> setup.pricing().of(copy.predicted)))
                .orElseThrow();
    }

    private static boolean hasFewValues(Arrangement arranged, int column, Arrangement.RowGroup group) {
        TableSample table = arranged.sample().table();
        Vector values = table.rows()
                .column(column)
                .select(arranged.rowsAt(group.from(), group.to()), group.to() - group.from());
        return ValueIds.keepingBits(FlatVector.of(table.schema().column(column).type(), 0))
                .assignAll(List.of(values), distinct -> distinct.size() > values.size() / ROWS_PER_ENTRY)
                .isPresent();
    }

    /** For a chunk without a dictionary. The encoding of text differs from plain only in where the lengths go. */
    private static ValueEncoding inVersion2(ColumnType type) {
        return type.kind() == ColumnType.Kind.FLOAT
                ? ValueEncoding.BYTE_STREAM_SPLIT
                : type.isHeldAsBytes() ? ValueEncoding.PLAIN : ValueEncoding.DELTA;
    }
}
