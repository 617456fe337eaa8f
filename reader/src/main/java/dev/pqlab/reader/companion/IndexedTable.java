package dev.pqlab.reader.companion;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.format.parquet.ParquetTable;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * A file whose conditions on indexed columns are answered from bitmaps. Those of the values that a condition chooses
 * are joined by OR, the conditions by AND, and the columns themselves are not read to be tested.
 */
public record IndexedTable(FreshCompanions companions) implements Table {
    private static final int VALUE = 0;
    private static final int BITMAP = 1;

    @Override
    public Schema schema() {
        return companions.table().schema();
    }

    @Override
    public long bytes() {
        return companions.table().bytes();
    }

    @Override
    public long rows(Ledger ledger) {
        return companions.table().rows(ledger);
    }

    @Override
    public Iterator<Morsel> scan(Scan scan) {
        ScanSpec spec = scan.spec();
        List<ScanSpec.Conjunct> filter = new ArrayList<>();
        List<RoaringBitmap> answers = new ArrayList<>();
        spec.filter()
                .forEach(conjunct ->
                        lookUp(conjunct.condition(), scan).ifPresentOrElse(answers::add, () -> filter.add(conjunct)));
        if (answers.isEmpty()) {
            return companions.table().scan(scan);
        }
        ScanSpec numbered = spec.rowNumberSlot() >= 0 ? spec : spec.withSlot(ScanSpec.ROW_COLUMN, ScanSpec.ROW_NUMBER);
        RoaringBitmap rows = answers.stream()
                .reduce((one, other) -> RoaringBitmap.and(one, other))
                .orElseThrow();
        filter.add(
                0,
                new ScanSpec.Conjunct(
                        new RowSet(new ColumnRef(numbered.rowNumberSlot(), ColumnType.BIGINT), rows), "bitmap index"));
        return Iterators.map(
                companions
                        .table()
                        .scan(scan.of(new ScanSpec(numbered.columns(), numbered.sources(), filter, spec.outputs()))),
                morsel -> sink -> morsel.read(batch -> sink.accept(batch.firstColumns(spec.width()))));
    }

    /** The rows that a condition chooses, if indexes can say. */
    private Optional<RoaringBitmap> lookUp(Condition condition, Scan scan) {
        BitSet slots = condition.slots();
        if (condition.canFail()
                || slots.stream()
                        .anyMatch(slot -> !FileCalls.info(indexOf(slot, scan)).exists())
                || slots.isEmpty()) {
            return Optional.empty();
        }
        if (slots.cardinality() == 1) {
            return scanIndex(condition, slots.nextSetBit(0), scan);
        }
        if (!(condition instanceof Junction junction)) {
            return Optional.empty();
        }
        List<RoaringBitmap> parts = junction.inputs().stream()
                .flatMap(part -> lookUp(part, scan).stream())
                .toList();
        return parts.size() < junction.inputs().size()
                ? Optional.empty()
                : parts.stream()
                        .reduce((one, other) ->
                                junction.all() ? RoaringBitmap.and(one, other) : RoaringBitmap.or(one, other));
    }

    private Path indexOf(int slot, Scan scan) {
        return companions.files().index(scan.spec().sources().get(slot));
    }

    /** What a read log puts before the names of an index's own columns. */
    public static String prefixOf(String column) {
        return "index of " + column + ": ";
    }

    /** The index is a table, and the condition is put to its column of values. */
    private Optional<RoaringBitmap> scanIndex(Condition condition, int slot, Scan scan) {
        String column = scan.spec().columns().get(slot).name();
        String what = "the bitmap index on " + column;
        Ledger own = new Ledger();
        Optional<RoaringBitmap> found = companions
                .open(indexOf(slot, scan), what, own)
                .map(opened -> {
                    try (ParquetTable index = opened) {
                        ScanSpec spec = new ScanSpec(
                                        Collections.nCopies(
                                                slot + 1, index.schema().column(VALUE)),
                                        Collections.nCopies(slot + 1, VALUE),
                                        List.of(new ScanSpec.Conjunct(condition, "")),
                                        Set.of(slot + 1))
                                .withSlot(index.schema().column(BITMAP), BITMAP);
                        RoaringBitmap rows = new RoaringBitmap();
                        index.scan(new Scan(spec, ReaderProfile.FULL.engine(), scan.workers(), null, own))
                                .forEachRemaining(morsel -> morsel.read(batch -> {
                                    BytesVector bitmaps =
                                            (BytesVector) batch.column(slot + 1).flat();
                                    IntStream.range(0, bitmaps.size())
                                            .forEach(row -> rows.or(decode(bitmaps.bytes(row), index)));
                                    return true;
                                }));
                        companions.noteUsed(what);
                        return rows;
                    }
                });
        scan.ledger().include(own.close(), prefixOf(column));
        return found;
    }

    private static RoaringBitmap decode(byte[] bytes, ParquetTable index) {
        try {
            RoaringBitmap bitmap = new RoaringBitmap();
            bitmap.deserialize(ByteBuffer.wrap(bytes));
            return bitmap;
        } catch (IOException e) {
            throw new DamagedDataException(index.input().location(), "a bitmap cannot be read", e);
        }
    }

    @Override
    public void close() {
        companions.table().close();
    }
}
