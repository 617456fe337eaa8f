package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.RowBatch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.SortingColumn;

/** Decodes every value of a Parquet file, and checks its statistics, indexes, bloom filters and declared order against them. */
public final class FileAudit {
    private final ParquetTable table;
    private final int rowGroup;
    private final List<String> problems = new ArrayList<>();

    private FileAudit(ParquetTable table, int rowGroup) {
        this.table = table;
        this.rowGroup = rowGroup;
    }

    /** Reports what is wrong, one line each, in the file's order. A damaged column does not stop the others. */
    public static void run(ParquetTable table, Workers workers, Consumer<String> problems) {
        Footer footer = table.footer();
        Iterator<Integer> rowGroups = IntStream.range(0, footer.rowGroups())
                .filter(group -> footer.endRow(group) > footer.firstRow(group))
                .iterator();
        workers.map(rowGroups, workers.threads(), group -> new FileAudit(table, group).audit())
                .forEachRemaining(found -> found.forEach(problems));
    }

    private List<String> audit() {
        ParquetColumns columns = table.footer().columns();
        for (Leaf leaf : columns.leaves()) {
            if (leaf.maxRepetition() == 0) {
                attempt(() -> ChunkAudit.run(fetch(leaf), table.input(), problems::add));
            }
        }
        IntStream.range(0, columns.schema().size())
                .mapToObj(columns::source)
                .filter(ParquetColumns.Source::isNested)
                .forEach(nested -> attempt(() -> assemble(nested)));
        if (table.footer().rowGroup(rowGroup).getSorting_columnsSize() > 0) {
            attempt(this::checkSortOrder);
        }
        return problems.stream().distinct().toList();
    }

    private void attempt(Runnable check) {
        try {
            check.run();
        } catch (DamagedDataException e) {
            problems.add(String.valueOf(e.getMessage()));
        }
    }

    private Chunk fetch(Leaf leaf) {
        Ledger unread = new Ledger();
        Chunk chunk = new Chunk(table.chunk(rowGroup, leaf), table.input().name(), unread);
        chunk.metadata()
                .offsetIndex()
                .ifPresent(part -> chunk.useOffsetIndex(table.input().fetch(part, unread)));
        chunk.wantAll();
        chunk.missingParts().forEach(part -> chunk.receive(part, table.input().fetch(part, unread)));
        return chunk;
    }

    private void forEachBatch(List<ParquetColumns.Source> sources, Consumer<Batch> consumer) {
        List<ColumnCursor> cursors = sources.stream()
                .map(source -> new ColumnCursor(
                        source, source.leaves().stream().map(this::fetch).toList(), false))
                .toList();
        long end = table.footer().endRow(rowGroup);
        for (long row = table.footer().firstRow(rowGroup); row < end; row += Batch.ROWS) {
            RowBatch rows = new RowBatch(row, (int) Math.min(Batch.ROWS, end - row), 0);
            consumer.accept(Batch.of(
                    cursors.stream()
                            .map(cursor -> cursor.read(rows, ColumnCursor.Access.AGAIN))
                            .toList(),
                    rows.size()));
        }
    }

    private void assemble(ParquetColumns.Source nested) {
        forEachBatch(List.of(nested), batch -> {
            FlatVector values = batch.column(0).flat();
            IntStream.range(0, batch.size())
                    .filter(row -> !values.isNull(row))
                    .forEach(row -> ValueText.of(nested.column().type(), values, row));
        });
    }

    private void checkSortOrder() {
        String place = table.input().location() + ", row group " + rowGroup;
        List<Leaf> leaves = table.footer().columns().leaves();
        List<ParquetColumns.Source> sources = new ArrayList<>();
        List<SortKey> keys = new ArrayList<>();
        for (SortingColumn declared : table.footer().rowGroup(rowGroup).getSorting_columns()) {
            if (declared.getColumn_idx() < 0
                    || declared.getColumn_idx() >= leaves.size()
                    || leaves.get(declared.getColumn_idx()).maxRepetition() > 0) {
                throw new DamagedDataException(
                        place,
                        "it is declared sorted by column number " + declared.getColumn_idx() + ", which has no order");
            }
            Leaf leaf = leaves.get(declared.getColumn_idx());
            keys.add(new SortKey(sources.size(), declared.isDescending(), declared.isNulls_first()));
            sources.add(ParquetColumns.Source.of(leaf));
        }
        List<Batch> lastRow = new ArrayList<>();
        forEachBatch(sources, batch -> {
            for (int row = lastRow.isEmpty() ? 1 : 0; row < batch.size(); row++) {
                Batch before = row == 0 ? lastRow.get(0) : batch;
                int previous = Math.max(0, row - 1);
                if (SortKey.compare(keys, before, previous, batch, row) > 0
                        && !hasNaN(before, previous)
                        && !hasNaN(batch, row)) {
                    throw new DamagedDataException(
                            place,
                            "it is declared sorted by "
                                    + sources.stream()
                                            .map(source -> source.column().name())
                                            .collect(Collectors.joining(", "))
                                    + ", but its rows are not in that order");
                }
            }
            lastRow.clear();
            lastRow.add(batch.select(new int[] {batch.size() - 1}, 1));
        });
    }

    /** Parquet does not say where NaN sorts. */
    private static boolean hasNaN(Batch keys, int row) {
        return IntStream.range(0, keys.width())
                .anyMatch(
                        key -> keys.column(key) instanceof DoubleVector doubles && Double.isNaN(doubles.values()[row]));
    }
}
