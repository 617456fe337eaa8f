package dev.pqlab.reader;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Wording;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.reader.Pushdown.Level;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works out what an engine makes of a condition at one level.
 *
 * @param columns the column at each slot, as it is stored
 * @param obstacles is told of each thing that keeps a part from being pushed down
 */
public record PushedFilter(Engine engine, Level level, IntFunction<Column> columns, Consumer<Obstacle> obstacles) {
    /** DuckDB looks for no more of a join's keys in a bloom filter. Hardly any row group would be free of more. */
    private static final int MOST_PROBED_KEYS = 50;

    public PushedFilter(Engine engine, Level level, IntFunction<Column> columns) {
        this(engine, level, columns, ignored -> {});
    }

    /** Chooses at least the rows of one of WHERE's conditions. It is that very object if all of it is pushed down. */
    public Condition of(Condition condition) {
        Condition pushed = testsOnlyPushed() && hasAlternatives(condition) ? Junction.TRUE : ofPart(condition);
        // A level that only tests rows has no ranges for each column to fall back on.
        if (engine.has(Trait.OR_WITHIN_ONE_COLUMN)
                && level != Level.ROWS
                && pushed instanceof Junction
                && pushed.slots().cardinality() > 1) {
            obstacles.accept(new Obstacle.OrAcrossColumns());
            return Junction.of(
                    true,
                    pushed.slots().stream()
                            .mapToObj(slot -> impliedFor(slot, pushed))
                            .toList());
        }
        return keepsNullsUnlessTold() && !(condition instanceof Junction) && impliesNotNull(condition)
                ? both(pushed, notNull(condition))
                : pushed;
    }

    /** Two tests that stay apart. A page that has a null, and a value that the first refuses, passes both. */
    private static Condition both(Condition one, Condition other) {
        List<Condition> parts = Stream.of(one, other)
                .filter(part -> !part.equals(Junction.TRUE))
                .toList();
        return parts.size() == 1 ? parts.get(0) : new Junction(true, parts);
    }

    private boolean keepsNullsUnlessTold() {
        return engine.has(Trait.ADDS_NOT_NULL) && level == Level.STATISTICS;
    }

    /** As far as the engine sees: it does not look into a list, a CASE or date_trunc. */
    private static boolean impliesNotNull(Condition test) {
        return test.wording() != Wording.IN
                && test.wording() != Wording.NOT_IN
                && Collections.disjoint(test.functions(), List.of("case", "date_trunc"));
    }

    /** The AND of what is pushed down of each. */
    public Condition ofAll(List<Condition> conditions) {
        List<Condition> parts = new ArrayList<>();
        for (Condition condition : conditions) {
            Condition pushed = of(condition);
            if (!pushed.equals(Junction.TRUE)) {
                parts.add(pushed);
            }
        }
        return new Junction(true, parts);
    }

    /** Whether no type and no function stands in the way of any part of it. */
    public boolean understands(Condition condition) {
        return condition instanceof Junction junction
                ? junction.inputs().stream().allMatch(this::understands)
                : obstacleTo(condition)
                        .filter(obstacle -> !(obstacle instanceof Obstacle.OfWording))
                        .isEmpty();
    }

    public boolean takesWhole(Condition condition) {
        return isSame(of(condition), condition);
    }

    @SuppressWarnings("ReferenceEquality") // What is pushed down whole is returned as it came.
    public static boolean isSame(Condition pushed, Condition condition) {
        return pushed == condition;
    }

    private Condition ofPart(Condition condition) {
        if (!(condition instanceof Junction junction)) {
            return ofTest(condition);
        }
        List<Condition> parts = junction.inputs().stream().map(this::ofPart).toList();
        return IntStream.range(0, parts.size())
                        .allMatch(index ->
                                isSame(parts.get(index), junction.inputs().get(index)))
                ? junction
                : probesInVain(junction) ? new Junction(false, parts) : Junction.of(junction.all(), parts);
    }

    /** Whether the engine probes for the first sides of an OR although a later one cannot be probed for. */
    private boolean probesInVain(Junction junction) {
        return !junction.all()
                && level != Level.STATISTICS
                && engine.has(Trait.PROBES_TESTS_APART)
                && !new PushedFilter(engine, Level.STATISTICS, columns)
                        .ofPart(junction)
                        .equals(Junction.TRUE);
    }

    private Condition ofTest(Condition test) {
        Optional<Obstacle> obstacle = obstacleTo(test);
        if (obstacle.isPresent()) {
            obstacles.accept(obstacle.get());
            return Junction.TRUE;
        }
        if (!(test instanceof InSet list)) {
            return test;
        }
        if (list.set().hasNull() && !engine.pushdown().takes(level, Wording.IS_NULL)) {
            return Junction.TRUE;
        }
        if (level == Level.BLOOM_FILTER && list.wording() == Wording.JOIN_KEYS && list.listed() > MOST_PROBED_KEYS) {
            return Junction.TRUE;
        }
        if (isLong(list)) {
            boolean negated = list.wording() == Wording.NOT_IN;
            boolean asRange = engine.has(Trait.LONG_LISTS_AS_RANGES) && !negated;
            obstacles.accept(new Obstacle.LongList(negated));
            return !asRange
                    ? Junction.TRUE
                    : level == Level.STATISTICS ? list.with(list.set().span()) : list;
        }
        if (keepsNullsUnlessTold() && isNegation(list)) {
            return list.with(ValueSet.union(List.of(list.set(), ValueSet.ONLY_NULL)));
        }
        // A test of a timestamp's date becomes a range of timestamps.
        boolean isRange = list.wording() == Wording.RANGE || list.functions().contains("date_cast");
        return level == Level.DICTIONARY
                        && engine.has(Trait.PROBES_TESTS_APART)
                        && isRange
                        && !list.set().hasNull()
                ? new Junction(
                        false,
                        list.set().ranges().stream()
                                .map(range -> endsApart(list.with(range)))
                                .toList())
                : list;
    }

    /** A test that a boolean is false is one that it is not true. */
    private static boolean isNegation(InSet test) {
        if (test.operand().type().kind() == ColumnType.Kind.BOOLEAN
                && test.isPlain()
                && test.wording() != Wording.IS_NULL) {
            return !test.set().contains(Value.of(1));
        }
        return test.wording() == Wording.NOT_IN || test.wording() == Wording.NOT_EQUALS;
    }

    /** The first of a type, a function and a wording that stands in its way. */
    private Optional<Obstacle> obstacleTo(Condition test) {
        Pushdown rules = engine.pushdown();
        List<Column> tested = new ArrayList<>();
        BitSet slots = test.slots();
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
            Column column = columns.apply(slot);
            tested.add(column);
            Optional<Pushdown.StoredAs> type = rules.refusal(column)
                    .or(() -> level == Level.BLOOM_FILTER
                            ? Pushdown.StoredAs.firstOf(rules.unprobedTypes(), column)
                            : Optional.empty());
            if (type.isPresent()) {
                return Optional.of(new Obstacle.OfType(column.name(), type.get()));
            }
        }
        boolean anyFunction = level == Level.ROWS && !testsOnlyPushed();
        boolean plainOnly = !anyFunction && !engine.uses(Technique.FUNCTIONS);
        for (String name : test.functions()) {
            if (plainOnly || !(anyFunction || rules.skipsThrough(name, tested, test.wording()))) {
                return Optional.of(new Obstacle.OfFunction(name));
            }
        }
        return rules.takes(level, test.wording()) && (test.isPlain() || !plainOnly)
                ? Optional.empty()
                : Optional.of(new Obstacle.OfWording(test.wording()));
    }

    private boolean testsOnlyPushed() {
        return level == Level.ROWS && engine.has(Trait.TESTS_ONLY_PUSHED_FIRST);
    }

    /** Whether it is an IN or an OR of single comparisons, and more than one range of one column. */
    private static boolean hasAlternatives(Condition condition) {
        return condition instanceof InSet test
                ? test.wording().compareTo(Wording.RANGE) <= 0
                        && test.set().ranges().size() > 1
                        && !test.set().hasNull()
                        && (test.wording() != Wording.RANGE
                                || test.set().ranges().stream()
                                        .allMatch(range -> range.cuts().size() < 2
                                                || range.points(1).isPresent()))
                : condition.slots().cardinality() > 1;
    }

    private boolean isLong(InSet test) {
        return Set.of(Wording.IN, Wording.NOT_IN, Wording.JOIN_KEYS).contains(test.wording())
                && test.listed() > engine.pushdown().longestList();
    }

    private static Condition endsApart(InSet range) {
        List<Value> ends = range.set().cuts();
        return ends.size() < 2
                ? range
                : new Junction(
                        true,
                        List.of(
                                range.with(ValueSet.from(ends.get(0))),
                                range.with(ValueSet.from(ends.get(1)).otherValues())));
    }

    private Condition impliedFor(int slot, Condition condition) {
        if (condition instanceof Junction junction) {
            return Junction.of(
                    junction.all(),
                    junction.inputs().stream()
                            .map(part -> impliedFor(slot, part))
                            .toList());
        }
        if (!condition.slots().stream().allMatch(own -> own == slot)) {
            return Junction.TRUE;
        }
        return engine.has(Trait.OR_LOSES_RANGES)
                        && condition instanceof InSet test
                        && test.wording() == Wording.RANGE
                        && test.set().cuts().size() > 1
                ? test.with(ValueSet.ANY_VALUE)
                : condition;
    }

    /** IS NOT NULL for each column whose nulls a test never chooses. */
    private Condition notNull(Condition test) {
        return Junction.of(
                true,
                test.slots().stream()
                        .filter(slot ->
                                engine.pushdown().refusal(columns.apply(slot)).isEmpty()
                                        && test.judge(other -> other == slot ? Zone.ONLY_NULLS : Zone.UNKNOWN)
                                                == Verdict.NO_ROWS)
                        .<Condition>mapToObj(slot -> new InSet(
                                new ColumnRef(slot, columns.apply(slot).type()), ValueSet.ANY_VALUE, Wording.IS_NULL))
                        .toList());
    }
}
