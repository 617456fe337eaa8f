package dev.pqlab.reader.plan;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Pushdown;
import dev.pqlab.reader.PushedFilter;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.Trait;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.LongStream;

/** Decides from summaries alone which rows to visit, and which conditions to test on them. */
public final class Planner {
    private final ScanSpec spec;
    private final Engine engine;
    private final long[] rowNumberCuts;

    /** What the engine pushes down of each of the scan's conditions. */
    private final IdentityHashMap<Condition, Condition> pushed = new IdentityHashMap<>();

    /** The zones of stored columns for a stretch that starts at some row and crosses no boundary. */
    @FunctionalInterface
    public interface Summaries {
        Summaries NONE = (slot, row) -> Zone.UNKNOWN;

        Zone at(int slot, long row);
    }

    public Planner(ScanSpec spec, Engine engine) {
        this(spec, engine, spec.columns()::get);
    }

    /** For a file that may store some of the columns in another way than the table declares them. */
    public Planner(ScanSpec spec, Engine engine, IntFunction<Column> stored) {
        PushedFilter filter = new PushedFilter(engine, Pushdown.Level.STATISTICS, stored);
        spec.conditions().forEach(condition -> pushed.put(condition, filter.of(condition)));
        this.spec = spec;
        this.engine = engine;
        rowNumberCuts = spec.rowNumberSlot() < 0
                ? new long[0]
                : rowNumberCuts(spec.condition()).toArray();
    }

    /** All of some rows, with nothing decided. */
    public Segment unjudged(long from, long to) {
        return new Segment(from, to, spec.conditions());
    }

    /** The stored columns whose summaries the engine consults for some of the scan's conditions. */
    public BitSet judgedSlots(List<Condition> conditions) {
        BitSet slots = new BitSet();
        for (Condition condition : conditions) {
            slots.or((engine.has(Trait.JUDGES_SINGLE_VALUES) ? condition : requireNonNull(pushed.get(condition)))
                    .slots());
        }
        return spec.stored(slots);
    }

    /** What is left of some rows when they are judged as one; empty if none of them can match. */
    public Optional<Segment> judge(Segment rows, Summaries summaries) {
        if (engine.techniques().isEmpty()) {
            return Optional.of(rows);
        }
        Zones zones = slot -> spec.isRowNumber(slot)
                ? Zone.between(Value.of(rows.from()), Value.of(rows.to() - 1))
                : engine.trusted(summaries.at(slot, rows.from()));
        List<Condition> undecided = new ArrayList<>();
        for (Condition condition : rows.undecided()) {
            Condition part = requireNonNull(pushed.get(condition));
            Verdict verdict =
                    part.judge(zones).and(PushedFilter.isSame(part, condition) ? Verdict.ALL_ROWS : Verdict.MAYBE);
            if (verdict == Verdict.NO_ROWS
                    || (engine.has(Trait.JUDGES_SINGLE_VALUES)
                            && condition.judge(slot -> ifSingle(zones.of(slot))) == Verdict.NO_ROWS)) {
                return Optional.empty();
            }
            if (verdict == Verdict.MAYBE
                    || !(engine.uses(Technique.ALL_ROWS)
                            || spec.stored(condition.slots()).isEmpty())) {
                undecided.add(condition);
            }
        }
        return Optional.of(new Segment(rows.from(), rows.to(), undecided));
    }

    /**
     * Judges some rows stretch by stretch, between the given boundaries and those that tests of {@code _row} imply.
     * The result is in order, with like neighbours joined.
     */
    public List<Segment> split(Segment rows, LongList boundaries, Summaries summaries) {
        LongArrayList ends = new LongArrayList(boundaries);
        ends.addElements(ends.size(), rowNumberCuts);
        ends.add(rows.to());
        Arrays.sort(ends.elements(), 0, ends.size());
        List<Segment> kept = new ArrayList<>();
        long from = rows.from();
        for (int index = 0; index < ends.size(); index++) {
            long to = ends.getLong(index);
            if (to > from && to <= rows.to()) {
                judge(new Segment(from, to, rows.undecided()), summaries).ifPresent(segment -> join(kept, segment));
                from = to;
            }
        }
        return kept;
    }

    private static Zone ifSingle(Zone zone) {
        return !zone.mayHaveValues() || (zone.isOneValue() && !zone.mayHaveNulls()) ? zone : Zone.UNKNOWN;
    }

    private static void join(List<Segment> kept, Segment next) {
        Segment last = kept.isEmpty() ? null : kept.get(kept.size() - 1);
        if (last != null && last.to() == next.from() && last.undecided().equals(next.undecided())) {
            kept.set(kept.size() - 1, new Segment(last.from(), next.to(), next.undecided()));
        } else {
            kept.add(next);
        }
    }

    private LongStream rowNumberCuts(Condition condition) {
        if (condition instanceof Junction junction) {
            return junction.inputs().stream().flatMapToLong(this::rowNumberCuts);
        }
        if (condition instanceof InSet test
                && test.operand() instanceof ColumnRef column
                && spec.isRowNumber(column.slot())) {
            return test.set().cuts().stream()
                    .map(cut -> ((Value.Exact) cut).units())
                    .filter(row -> row.bitLength() < Long.SIZE)
                    .mapToLong(BigInteger::longValue);
        }
        return LongStream.empty();
    }
}
