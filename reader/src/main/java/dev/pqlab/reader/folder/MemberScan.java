package dev.pqlab.reader.folder;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Literal;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.core.function.Casts;
import dev.pqlab.core.function.Operators;
import dev.pqlab.core.function.Types;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.FilterSteps;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.RowBatch;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/**
 * A folder's scan, as it applies to one file. Conditions on columns that the file stores as the folder does go to the
 * file's own scan; the rest are applied here, after constants are filled in and values widened.
 */
final class MemberScan {
    private final Scan scan;
    private final ScanSpec spec;
    /** How to compute each slot that the file cannot supply as it is. */
    private final Map<Integer, Expression> adapted = new HashMap<>();

    private final List<Condition> afterwards = new ArrayList<>();
    private final ScanSpec inner;

    MemberScan(Scan scan, Schema folder, FolderFile file, Schema stored, long firstRow) {
        this.scan = scan;
        spec = scan.spec();
        List<Column> columns = new ArrayList<>(spec.columns());
        List<Integer> sources = new ArrayList<>(spec.sources());
        for (int slot = 0; slot < spec.width(); slot++) {
            Column wanted = spec.columns().get(slot);
            if (slot == spec.rowNumberSlot()) {
                if (firstRow > 0) {
                    adapted.put(
                            slot,
                            Operators.add(
                                    new ColumnRef(slot, wanted.type()), Literal.of(BigDecimal.valueOf(firstRow))));
                }
                continue;
            }
            OptionalInt source = sourceOf(wanted.name(), stored, folder);
            sources.set(slot, source.orElse(0));
            if (source.isEmpty()) {
                adapted.put(slot, partitionValue(wanted, file));
            } else if (!Types.holdAlike(stored.column(source.getAsInt()).type(), wanted.type())) {
                columns.set(slot, stored.column(source.getAsInt()));
                adapted.put(
                        slot, Types.widen(new ColumnRef(slot, columns.get(slot).type()), wanted.type()));
            }
        }
        List<ScanSpec.Conjunct> pushed = divideFilter();
        BitSet outputs = new Junction(true, afterwards).slots();
        outputs.or(spec.outputSlots());
        inner = new ScanSpec(
                columns,
                sources,
                pushed,
                outputs.stream()
                        .filter(slot -> !(adapted.get(slot) instanceof Literal))
                        .boxed()
                        .collect(Collectors.toSet()));
    }

    /** A name in another letter case is the same column, unless the folder has that spelling as a column too. */
    private static OptionalInt sourceOf(String name, Schema stored, Schema folder) {
        OptionalInt found = stored.find(name);
        boolean taken = found.isPresent()
                && !stored.column(found.getAsInt()).name().equals(name)
                && folder.names().contains(stored.column(found.getAsInt()).name());
        return taken ? OptionalInt.empty() : found;
    }

    /** Null for a column that the file neither stores nor has in its path. */
    private static Literal partitionValue(Column column, FolderFile file) {
        String value = file.partitions().get(column.name());
        return value == null
                ? new Literal(column.type(), null)
                : (Literal) Casts.cast(Literal.of(value), column.type());
    }

    private List<ScanSpec.Conjunct> divideFilter() {
        List<ScanSpec.Conjunct> pushed = new ArrayList<>();
        Zones constants =
                slot -> adapted.get(slot) instanceof Literal constant ? Zone.of(constant.value()) : Zone.UNKNOWN;
        for (ScanSpec.Conjunct conjunct : spec.filter()) {
            Condition condition = conjunct.condition();
            Verdict verdict = condition.judge(constants);

            // A condition that can fail must stay behind those that guard it.
            if (condition.slots().stream().noneMatch(adapted::containsKey)
                    && (afterwards.isEmpty() || !condition.canFail())) {
                pushed.add(conjunct);
            } else if (verdict != Verdict.ALL_ROWS || !scan.uses(Technique.PARTITIONS)) {
                afterwards.add(condition);
            }
        }
        return pushed;
    }

    /** Whether a file's path, and the columns that it lacks, prove that none of its rows match. */
    static boolean excludes(Scan scan, Schema folder, FolderFile file, Schema stored) {
        ScanSpec spec = scan.spec();
        return scan.uses(Technique.PARTITIONS)
                && spec.condition().judge(slot -> {
                            Column column = spec.columns().get(slot);
                            boolean varies = slot == spec.rowNumberSlot()
                                    || sourceOf(column.name(), stored, folder).isPresent();
                            return varies
                                    ? Zone.UNKNOWN
                                    : Zone.of(partitionValue(column, file).value());
                        })
                        == Verdict.NO_ROWS;
    }

    Iterator<Morsel> morsels(Table table, Ledger ledger) {
        Iterator<Morsel> stored = table.scan(new Scan(inner, scan.reader(), scan.workers(), scan.stopsEarly(), ledger));
        return adapted.isEmpty()
                ? stored
                : Iterators.map(stored, morsel -> sink -> {
                    FilterSteps filter = new FilterSteps(spec, afterwards, new RowBatch.Scratch());
                    morsel.read(batch -> {
                        RowBatch rows = adapt(batch);
                        filter.apply(rows, FilterSteps.Loader.NONE);
                        return rows.size() == 0 || sink.accept(rows.batch());
                    });
                });
    }

    private RowBatch adapt(Batch batch) {
        RowBatch rows = new RowBatch(0, batch.size(), spec.width());
        Evaluator evaluator = new Evaluator(batch);
        for (int slot = 0; slot < spec.width(); slot++) {
            Expression expression = adapted.get(slot);
            if (expression instanceof Literal || inner.outputs().contains(slot)) {
                rows.set(slot, expression == null ? batch.column(slot) : evaluator.valuesOf(expression));
            }
        }
        return rows;
    }
}
