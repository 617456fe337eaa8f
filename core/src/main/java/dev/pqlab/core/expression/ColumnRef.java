package dev.pqlab.core.expression;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Vector;
import java.util.BitSet;
import java.util.List;

/** The column at one slot of the batch. */
public record ColumnRef(int slot, ColumnType type) implements Expression {
    @Override
    public List<Term> inputs() {
        return List.of();
    }

    @Override
    public BitSet slots() {
        BitSet slots = new BitSet();
        slots.set(slot);
        return slots;
    }

    @Override
    public Vector evaluate(Evaluator rows) {
        return rows.column(slot);
    }

    @Override
    public Zone zone(Zones zones) {
        return zones.of(slot);
    }

    @Override
    public boolean canBeJudged() {
        return type.kind() != ColumnType.Kind.NESTED;
    }
}
