package dev.pqlab.reader.scan;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Applies some conditions to batches in turn, loading each column no earlier than it is needed. One thread's own. */
public final class FilterSteps {
    private final List<Condition> conditions;
    private final int rowNumberSlot;
    private final List<BitSet> read = new ArrayList<>();
    /** For each condition, the slots that later conditions or the output need. */
    private final BitSet[] neededAfter;

    private final RowBatch.Scratch scratch;

    /** Reads a stored column for the rows of a batch that are left. */
    @FunctionalInterface
    public interface Loader {
        Vector load(int slot, RowBatch batch);
    }

    public FilterSteps(ScanSpec spec, List<Condition> conditions, RowBatch.Scratch scratch) {
        this(spec, conditions, spec.outputSlots(), scratch);
    }

    /** Some slots are kept for what follows the last condition. */
    public FilterSteps(ScanSpec spec, List<Condition> conditions, BitSet kept, RowBatch.Scratch scratch) {
        this.conditions = conditions;
        this.scratch = scratch;
        rowNumberSlot = spec.rowNumberSlot();
        conditions.forEach(condition -> read.add(condition.slots()));
        neededAfter = new BitSet[conditions.size()];
        BitSet needed = (BitSet) kept.clone();
        for (int step = conditions.size() - 1; step >= 0; step--) {
            neededAfter[step] = (BitSet) needed.clone();
            needed.or(read.get(step));
        }
    }

    public void apply(RowBatch batch, Loader loader) {
        for (int step = 0; step < conditions.size() && batch.size() > 0; step++) {
            load(batch, read.get(step), rowNumberSlot, loader);
            batch.filter(conditions.get(step), neededAfter[step], scratch);
        }
    }

    /** Gives a batch those of some slots that it lacks. */
    public static void load(RowBatch batch, BitSet slots, int rowNumberSlot, Loader loader) {
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
            if (!batch.has(slot)) {
                batch.set(slot, slot == rowNumberSlot ? batch.rowNumbers() : loader.load(slot, batch));
            }
        }
    }
}
