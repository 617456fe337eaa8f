package dev.pqlab.reader.table;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Substitution;
import dev.pqlab.core.function.Types;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.plan.FilePlan;
import dev.pqlab.reader.scan.FileScan;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.TableSchema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's scan, put in the terms of one of its files, and without the rows that have been deleted from that file. */
final class MemberScan implements FileScan {
    /** A DOUBLE keeps any number of up to fifteen digits. */
    private static final double FIRST_OF_SIXTEEN_DIGITS = 1e15;

    private final Scan scan;
    private final DataFile file;
    private final long firstRow;
    private final Map<Integer, Expression> adapted;
    private final ScanSpec inner;
    private final FileScan stored;
    private final DeletedRows.@Nullable OfFile deleted;

    /** The deleted rows are null for a file without deletes. {@code _row} counts on from the given first row. */
    MemberScan(
            Scan scan,
            TableSchema table,
            OpenFile open,
            DeletedRows.@Nullable OfFile deleted,
            long firstRow,
            Ledger ledger) {
        this.scan = scan;
        file = open.file();
        this.firstRow = firstRow;
        this.deleted = deleted;
        ScanSpec spec = scan.spec();
        MemberSlots slots = new MemberSlots(spec, table, file, open.table().schema(), firstRow);
        adapted = slots.adapted();
        // Deleted rows go first, so that no condition can fail on one.
        List<ScanSpec.Conjunct> filter = new ArrayList<>();
        if (deleted != null) {
            deleted.tests(slots).forEach(test -> filter.add(new ScanSpec.Conjunct(test, "")));
        }
        spec.filter()
                .forEach(conjunct -> Junction.conjuncts(translate(conjunct.condition()))
                        .forEach(part -> filter.add(new ScanSpec.Conjunct(part, conjunct.sql()))));
        inner = slots.scanFor(filter, spec.outputs());
        stored = open.table().files(scan.of(inner).loggedIn(ledger)).next();
    }

    /** A plain test of {@code _row} stays plain, so that the file's planner can cut at its ends. */
    private Condition translate(Condition condition) {
        if (condition instanceof Junction junction) {
            return Junction.of(
                    junction.all(),
                    junction.inputs().stream().map(this::translate).toList());
        }
        if (condition instanceof InSet test
                && test.operand() instanceof ColumnRef column
                && scan.spec().isRowNumber(column.slot())) {
            return test.with(test.set().shiftedBy(-firstRow));
        }
        return Substitution.of(condition, adapted);
    }

    @Override
    public FilePlan plan() {
        return stored.plan();
    }

    @Override
    public void logMost(FilePlan plan) {
        if (deleted != null) {
            deleted.logMost(ledger());
        }
        stored.logMost(plan);
    }

    @Override
    public Ledger ledger() {
        return stored.ledger();
    }

    @Override
    public Iterator<Morsel> read() {
        loadDeletes();
        return adapt(stored.read());
    }

    @Override
    public Iterator<Morsel> read(FilePlan plan) {
        loadDeletes();
        return adapt(stored.read(plan));
    }

    @Override
    public void logRequestsOf(FilePlan plan) {
        loadDeletes();
        stored.logRequestsOf(plan);
    }

    private void loadDeletes() {
        if (deleted != null) {
            deleted.loadInto(ledger());
        }
    }

    private Iterator<Morsel> adapt(Iterator<Morsel> morsels) {
        BitSet outputs = scan.spec().outputSlots();
        List<Integer> madeDouble = outputs.stream()
                .filter(slot -> inner.columns().get(slot).type().isExactNumber()
                        && scan.spec().columns().get(slot).type().equals(ColumnType.DOUBLE))
                .boxed()
                .toList();
        return adapted.isEmpty() && inner.width() == scan.spec().width()
                ? morsels
                : Iterators.map(
                        morsels,
                        morsel -> sink -> morsel.read(batch -> {
                            madeDouble.forEach(slot -> requireUnrounded(slot, batch));
                            return sink.accept(Substitution.replace(new Evaluator(batch), outputs, adapted));
                        }));
    }

    /** Where other files hold a column as DOUBLE, this file's exact numbers must survive becoming one. */
    private void requireUnrounded(int slot, Batch batch) {
        Column column = inner.columns().get(slot);

        LongVector values = (LongVector) batch.column(slot).flat();
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)
                    && (values.isWide(row) || Math.abs((double) values.values()[row]) >= FIRST_OF_SIXTEEN_DIGITS)) {
                Types.requireUnrounded(
                        file.name() + ", column " + column.name(),
                        new BigDecimal(values.big(row), column.type().scale()));
            }
        }
    }
}
