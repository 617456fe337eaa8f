package dev.pqlab.advisor.sample;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.store.Store;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.RowSample;
import dev.pqlab.core.vector.StructField;
import dev.pqlab.core.vector.Vector;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.table.WholeTable;
import dev.pqlab.reader.workload.Workload;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of a table held in memory, in the table's order: all of them, or an even sample.
 *
 * @param shrink the power of two nearest to how many of the table's rows each stands for
 * @param inStretches whether they are drawn from only some runs of the table's rows
 */
public record TableSample(
        Schema schema, Map<String, String> metadata, Batch rows, long tableRows, int shrink, boolean inStretches) {
    private static final int SLICE_ROWS = 1 << 15;
    private static final int SLICE_BYTES = 8 << 20;

    /** A column is held twice while its pieces are joined, and so much more may be taken for that moment. */
    private static final double ROOM_WHILE_JOINING = 1.4;

    /** Reads a local table once, and of a remote one that is too large to hold only some stretches. */
    public static TableSample of(TableOpener tables, WholeTable table, long mostRows, long mostBytes, long seed) {
        RowSample sampler = new RowSample(
                table.schema().types(),
                seed,
                rows -> rows.size() > mostRows
                        || rows.usedBytes() > mostBytes
                        || rows.usedBytes() + rows.largestColumnBytes() > ROOM_WHILE_JOINING * (double) mostBytes,
                tables.workers());
        Stretches some = Store.of(table.snapshot().files().get(0).path()).isSlow()
                ? Stretches.of(
                                TableProfile.of(
                                        tables,
                                        table.snapshot(),
                                        table.schema().column(0).name()::equals),
                                mostRows,
                                mostBytes)
                        .orElse(null)
                : null;
        if (some == null) {
            table.forEach(sampler);
            return new TableSample(
                    table.schema(), table.metadata(), sampler.take(), sampler.seen(), sampler.shrink(), false);
        }
        table.forEachAt(some.rowNumbers(seed), sampler);
        return new TableSample(
                table.schema(),
                table.metadata(),
                sampler.take(),
                some.tableRows(),
                Math.multiplyExact(some.stride(), sampler.shrink()),
                true);
    }

    public int size() {
        return rows.size();
    }

    /** How many of the table's rows each of these stands for. */
    public double scale() {
        return size() == 0 ? 1 : (double) tableRows / size();
    }

    /** One row drawn from each stretch of a power of two, so that at most so many are left. */
    public int[] thinnedRows(int most, SplittableRandom random) {
        int stride = strideFor(most);
        return IntStream.range(0, size() / stride)
                .map(stretch -> stretch * stride + random.nextInt(stride))
                .toArray();
    }

    private int strideFor(int most) {
        return size() <= most ? 1 : Integer.highestOneBit((size() - 1) / most) * 2;
    }

    /** Some rows, in ascending order. */
    public TableSample only(int[] kept) {
        return kept.length == size()
                ? this
                : new TableSample(
                        schema,
                        metadata,
                        rows.select(kept, kept.length),
                        tableRows,
                        shrink * Integer.highestOneBit((int) (Math.sqrt(2) * size() / kept.length)),
                        inStretches);
    }

    /** The same rows with only some columns, which share their vectors with these. */
    public TableSample project(List<Integer> columns) {
        return new TableSample(
                new Schema(columns.stream().map(schema::column).toList()),
                Map.of(),
                Batch.of(columns.stream().map(rows::column).toList(), size()),
                tableRows,
                shrink,
                inStretches);
    }

    /** The result of a function for each slice of the rows in turn, worked out on all the workers. */
    public <T> Iterator<T> mapSlices(Workers workers, Function<Batch, T> work) {
        return mapSlices(rows, workers, work);
    }

    static <T> Iterator<T> mapSlices(Batch rows, Workers workers, Function<Batch, T> work) {
        int step = rows.rowsIn(SLICE_BYTES, SLICE_ROWS);
        return workers.map(
                IntStream.iterate(0, from -> from < rows.size(), from -> from + step)
                        .iterator(),
                rows.size() <= step ? 1 : 2 * workers.threads(),
                from -> work.apply(rows.slice(from, Math.min(step, rows.size() - from))));
    }

    /** A column as a workload's scans will find it, which may be in another storage than INT96. */
    public Column asScanned(int slot, Workload workload) {
        return schema.column(slot).isInt96()
                ? workload.scans().get(0).spec().columns().get(slot)
                : schema.column(slot);
    }

    public BatchSource source(Workers workers) {
        return BatchSource.of(
                schema, metadata, consumer -> mapSlices(workers, slice -> slice).forEachRemaining(consumer));
    }

    /** The column that holds a slot: itself, or the struct around a field. */
    private int columnOf(int slot) {
        String name = schema.column(slot).name();
        return slot < schema.size()
                ? slot
                : IntStream.range(0, schema.size())
                        .filter(column -> schema.column(column).type().shape() != null
                                && name.startsWith(schema.column(column).name() + "."))
                        .findFirst()
                        .orElseThrow();
    }

    /** The columns that a scan reads. */
    public BitSet columnsOf(ScanSpec spec) {
        BitSet columns = new BitSet();
        spec.neededSlots().stream().forEach(slot -> columns.set(columnOf(slot)));
        return columns;
    }

    /** The number of column chunks in each row group. */
    public int leaves() {
        return schema.types().stream()
                .mapToInt(
                        type -> type.shape() == null ? 1 : type.shape().leaves().size())
                .sum();
    }

    /** Empty for a column, and for a field that is itself nested. */
    Optional<StructField> fieldAt(int slot) {
        return slot < schema.size() || slot >= schema.sources()
                ? Optional.empty()
                : StructField.within(schema.columns()).stream()
                        .filter(field ->
                                field.column().name().equals(schema.column(slot).name()))
                        .findFirst();
    }

    /** The columns, and the plain fields among some slots, each at its slot. */
    public Batch withFields(Collection<Integer> slots) {
        @Nullable Vector[] vectors = new Vector[schema.sources()];
        Arrays.setAll(vectors, slot -> slot < schema.size() ? rows.column(slot) : null);
        slots.forEach(slot -> fieldAt(slot).ifPresent(field -> vectors[slot] = field.valuesIn(rows)));
        return new Batch(vectors, size());
    }
}
