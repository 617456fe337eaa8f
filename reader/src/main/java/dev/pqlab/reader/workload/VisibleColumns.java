package dev.pqlab.reader.workload;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a table, view or subquery offers to the query around it, as far as that bears on the known tables.
 *
 * @param structFields can be named, but are no part of {@code *}
 * @param open whether it has further columns, of a table that is not known here
 */
record VisibleColumns(List<Field> columns, List<Field> structFields, boolean open) {
    static final VisibleColumns UNKNOWN = new VisibleColumns(List.of(), List.of(), true);

    /**
     * A column.
     *
     * @param need marks all that computing it reads
     * @param values its value in each use of the table that a condition on it may reach; these throw if it has none
     */
    record Field(String name, Runnable need, Map<TableUse, Supplier<Expression>> values) {
        /** The stored column that it is in one use, if it is no more than that. */
        Optional<ColumnRef> columnIn(TableUse use) {
            try {
                return Optional.ofNullable(values.get(use))
                        .map(Supplier::get)
                        .flatMap(value -> value instanceof ColumnRef column
                                        && column.type().shape() == null
                                ? Optional.of(column)
                                : Optional.empty());
            } catch (BadRequestException | OutOfReach computed) {
                return Optional.empty();
            }
        }
    }

    /** The field that the longest start of a dotted name stands for. An exact spelling comes first. */
    Optional<Field> find(List<String> parts) {
        return IntStream.iterate(parts.size(), count -> count > 0, count -> count - 1)
                .mapToObj(count -> parts.subList(0, count))
                .flatMap(start -> Stream.of(
                                named(start.size() > 1 ? structFields : List.of(), Schema.fieldName(start)),
                                named(columns, String.join(".", start)),
                                named(structFields, String.join(".", start)))
                        .flatMap(found -> found))
                .findFirst();
    }

    private static Stream<Field> named(List<Field> fields, String name) {
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(name))
                .sorted(Comparator.comparing(field -> !field.name().equals(name)));
    }

    Set<TableUse> uses() {
        return columns.stream()
                .flatMap(field -> field.values().keySet().stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    void needAll() {
        columns.forEach(field -> field.need().run());
    }

    /**
     * The same rows after a step such as LIMIT. A condition can be pushed below that step only if it uses just the
     * given slots.
     */
    VisibleColumns sealed(String step, Function<TableUse, BitSet> passing) {
        return passing(step, (use, value) -> value.slots().stream().allMatch(passing.apply(use)::get));
    }

    /** The same rows with the null ones of an outer join. In those, a value is null even if it never is for a stored row. */
    VisibleColumns padded() {
        return passing(
                "an outer join",
                (use, value) -> !value.zone(slot -> Zone.ONLY_NULLS).mayHaveValues());
    }

    private VisibleColumns passing(String step, BiPredicate<TableUse, Expression> passes) {
        UnaryOperator<List<Field>> seal = fields -> fields.stream()
                .map(field -> {
                    Map<TableUse, Supplier<Expression>> values = new LinkedHashMap<>();
                    field.values()
                            .forEach((use, value) -> values.put(use, () -> {
                                Expression bound = value.get();
                                if (!passes.test(use, bound)) {
                                    throw new OutOfReach(step);
                                }
                                return bound;
                            }));
                    return new Field(field.name(), field.need(), values);
                })
                .toList();
        return new VisibleColumns(seal.apply(columns), seal.apply(structFields), open);
    }

    /** With its first columns under other names. */
    VisibleColumns renamed(List<String> names) {
        return new VisibleColumns(
                IntStream.range(0, columns.size())
                        .mapToObj(index -> new Field(
                                index < names.size()
                                        ? names.get(index)
                                        : columns.get(index).name(),
                                columns.get(index).need(),
                                columns.get(index).values()))
                        .toList(),
                structFields,
                open);
    }

    /** With its columns in the order of another's names. Empty unless both have the same ones. */
    Optional<VisibleColumns> orderedAs(VisibleColumns other) {
        List<Field> ordered = other.columns.stream()
                .flatMap(field -> named(columns, field.name()).limit(1))
                .toList();
        return ordered.size() == columns.size() && ordered.size() == other.columns.size()
                ? Optional.of(new VisibleColumns(ordered, structFields, open))
                : Optional.empty();
    }

    /** These rows and then the others, column by column. Where that cannot be told, all their columns are needed. */
    VisibleColumns followedBy(VisibleColumns other) {
        if ((open && columns.isEmpty()) || (other.open && other.columns.isEmpty())) {
            // All of an unknown table's columns are taken to be named as the known ones are.
            VisibleColumns known = columns.isEmpty() ? other : this;
            return new VisibleColumns(known.columns, known.structFields, true);
        }
        if (open || other.open || columns.size() != other.columns.size()) {
            other.needAll();
            return this;
        }
        List<Field> joined = new ArrayList<>();
        for (Field mine : columns) {
            Field theirs = other.columns.get(joined.size());
            Map<TableUse, Supplier<Expression>> values = new LinkedHashMap<>(mine.values());
            values.putAll(theirs.values());
            joined.add(new Field(
                    mine.name(),
                    () -> List.of(mine, theirs).forEach(field -> field.need().run()),
                    values));
        }
        return new VisibleColumns(joined, List.of(), false);
    }
}
