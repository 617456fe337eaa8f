package dev.pqlab.core.sql;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sort.SortKey;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a query asks of a table. Expressions refer to columns by slot, which is a place in these lists.
 *
 * @param columns the column at each slot
 * @param sources the table's column at each slot, or {@link #ROW_NUMBER}
 * @param filter the rows wanted, as conditions that must all hold
 * @param outputs the slots that are needed after filtering
 * @param top null unless only the first rows in some order are wanted, and the engine skips by that
 */
public record ScanSpec(
        List<Column> columns,
        List<Integer> sources,
        List<Conjunct> filter,
        Set<Integer> outputs,
        @Nullable TopRows top) {
    /** The source of {@code _row}: a row's position in the table, counted from zero. It is stored nowhere. */
    public static final int ROW_NUMBER = -1;

    public static final Column ROW_COLUMN = new Column("_row", ColumnType.BIGINT, false);

    /** One of the conditions that WHERE joins with AND, and the SQL that it came from. */
    public record Conjunct(Condition condition, String sql) {}

    /**
     * An ORDER BY with a LIMIT.
     *
     * @param key the first, whose column is a slot
     * @param hasMoreKeys whether a row that ties on it can still win
     */
    public record TopRows(SortKey key, boolean hasMoreKeys, int count) {}

    public ScanSpec(List<Column> columns, List<Integer> sources, List<Conjunct> filter, Set<Integer> outputs) {
        this(columns, sources, filter, outputs, null);
    }

    public ScanSpec withFilter(List<Conjunct> other) {
        return new ScanSpec(columns, sources, other, outputs, top);
    }

    /** Every row of every column. */
    public static ScanSpec everything(Schema schema) {
        List<Integer> all = IntStream.range(0, schema.size()).boxed().toList();
        return new ScanSpec(schema.columns(), all, List.of(), Set.copyOf(all));
    }

    /** With one more slot, after the others. */
    public ScanSpec withSlot(Column column, int source) {
        return new ScanSpec(
                Stream.concat(columns.stream(), Stream.of(column)).toList(),
                Stream.concat(sources.stream(), Stream.of(source)).toList(),
                filter,
                outputs);
    }

    public int width() {
        return columns.size();
    }

    public boolean isRowNumber(int slot) {
        return sources.get(slot) == ROW_NUMBER;
    }

    /** The slot of {@code _row}, or -1. */
    public int rowNumberSlot() {
        for (int slot = 0; slot < sources.size(); slot++) {
            if (isRowNumber(slot)) {
                return slot;
            }
        }
        return -1;
    }

    public List<Condition> conditions() {
        Condition[] conditions = new Condition[filter.size()];
        for (int index = 0; index < conditions.length; index++) {
            conditions[index] = filter.get(index).condition();
        }
        return List.of(conditions);
    }

    public Condition condition() {
        return new Junction(true, conditions());
    }

    public BitSet outputSlots() {
        BitSet slots = new BitSet();
        for (int slot : outputs) {
            slots.set(slot);
        }
        return slots;
    }

    /** The slots of stored columns that the filter reads. */
    public BitSet filterSlots() {
        return storedSlotsOf(conditions());
    }

    /** The slots of all stored columns that the query reads. */
    public BitSet neededSlots() {
        BitSet slots = filterSlots();
        slots.or(outputSlots());
        return stored(slots);
    }

    /** Removes {@code _row} from some slots, and returns them. */
    public BitSet stored(BitSet slots) {
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
            slots.set(slot, !isRowNumber(slot));
        }
        return slots;
    }

    /** The slots of stored columns that some conditions read. */
    public BitSet storedSlotsOf(List<Condition> conditions) {
        BitSet slots = new BitSet();
        for (Condition condition : conditions) {
            slots.or(condition.slots());
        }
        return stored(slots);
    }

    /** Some conditions as one, in SQL; empty for none. */
    public static String sqlOf(List<Conjunct> conditions) {
        return conditions.stream().map(Conjunct::sql).distinct().collect(Collectors.joining(" AND "));
    }
}
