package dev.pqlab.reader.companion;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Literal;
import dev.pqlab.core.expression.Term;
import dev.pqlab.core.function.Functions;
import dev.pqlab.core.io.CompanionFiles;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.exec.Mean;
import dev.pqlab.reader.format.parquet.ParquetTable;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.scan.Table;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Puts a query in the terms of a cube: counts and sums are summed, and the least and greatest are taken again. */
public final class RollUp {
    private static final String WHAT = "the cube";

    private final Query query;
    private final Schema cube;
    private final int dimensions;
    private final Set<Aggregate> aggregates = new LinkedHashSet<>();
    private final Set<Integer> outputs = new HashSet<>();
    private ScanSpec spec;

    /** A query that gives the same answer from a table that the caller must close. */
    public record Rolled(Query query, Table cube) {}

    /** Why a cube cannot answer a query. */
    private static final class NotCovered extends Exception {
        private static final long serialVersionUID = 1;

        NotCovered(String reason) {
            super(reason);
        }
    }

    private RollUp(Query query, ParquetTable cube) {
        this.query = query;
        this.cube = cube.schema();
        dimensions = Integer.parseInt(requireNonNull(cube.metadata().get(CompanionFiles.DIMENSIONS_KEY)));
        spec = query.scan();
    }

    /** Empty unless the file has a cube that is fresh and covers the query. */
    public static Optional<Rolled> of(Query query, FreshCompanions companions, Ledger ledger) {
        Query.Grouping grouping = query.grouping();
        if (grouping == null) {
            return Optional.empty();
        }
        return companions.open(companions.files().cube(), WHAT, ledger).flatMap(cube -> {
            try {
                Query rolled = new RollUp(query, cube).rolled(grouping);
                companions.noteUsed(WHAT);
                ledger.skip(Skip.ofFile(companions.table().input().name(), Skip.Reason.CUBE));
                return Optional.of(new Rolled(rolled, cube));
            } catch (NotCovered e) {
                cube.close();
                companions.noteUnused(WHAT, String.valueOf(e.getMessage()));
                return Optional.empty();
            }
        });
    }

    private Query rolled(Query.Grouping grouping) throws NotCovered {
        List<Column> columns = new ArrayList<>();
        List<Integer> sources = new ArrayList<>();
        for (int slot = 0; slot < spec.width(); slot++) {
            sources.add(Math.max(0, dimensionAt(slot)));
            columns.add(cube.column(sources.get(slot)));
        }
        spec = new ScanSpec(columns, sources, spec.filter(), Set.of());
        requireDimensions(spec.condition());
        for (Expression key : grouping.keys()) {
            output(key);
        }
        Map<Aggregate, Expression> derived = new HashMap<>();
        for (Aggregate aggregate : grouping.aggregates()) {
            derived.put(aggregate, derive(aggregate));
        }
        return new Query(
                new ScanSpec(spec.columns(), spec.sources(), spec.filter(), outputs),
                new Query.Grouping(grouping.keys(), List.copyOf(aggregates), grouping.having(), derived),
                query.projections(),
                query.names(),
                query.order(),
                query.offset(),
                query.limit());
    }

    private int dimensionAt(int slot) {
        boolean stored = query.scan().sources().get(slot) != ScanSpec.ROW_NUMBER;
        return stored
                ? cube.names()
                        .subList(0, dimensions)
                        .indexOf(query.scan().columns().get(slot).name())
                : -1;
    }

    private void requireDimensions(Term term) throws NotCovered {
        for (int slot : term.slots().stream().toArray()) {
            if (dimensionAt(slot) < 0) {
                throw new NotCovered("it is not grouped by "
                        + query.scan().columns().get(slot).name());
            }
        }
    }

    private void output(Expression expression) throws NotCovered {
        requireDimensions(expression);
        expression.slots().stream().forEach(outputs::add);
    }

    private Expression derive(Aggregate aggregate) throws NotCovered {
        Aggregate.Kind kind = aggregate.kind();
        boolean extreme = kind == Aggregate.Kind.MIN || kind == Aggregate.Kind.MAX;
        // These do not care how often a value occurs.
        if ((extreme || aggregate.distinct()) && aggregate.slots().stream().allMatch(slot -> dimensionAt(slot) >= 0)) {
            output(aggregate.argument());
            aggregates.add(aggregate);
            return aggregate;
        }
        if (kind == Aggregate.Kind.COUNT
                && aggregate.argument() instanceof Literal constant
                && constant.value() != null) {
            return count(CompanionFiles.ROWS_COLUMN);
        }
        if (!(aggregate.argument() instanceof ColumnRef column)
                || (aggregate.distinct() && !extreme)
                || column.slot() == query.scan().rowNumberSlot()) {
            throw new NotCovered("it holds aggregates of plain columns only, and none with DISTINCT");
        }
        Function<Aggregate.Kind, String> named = stored -> CompanionFiles.measureColumn(
                stored.name(), query.scan().columns().get(column.slot()).name());
        return switch (kind) {
            case COUNT -> count(named.apply(kind));
            case SUM, MIN, MAX -> over(kind, named.apply(kind));
            case AVG ->
                new Mean(
                        over(Aggregate.Kind.SUM, named.apply(Aggregate.Kind.SUM)),
                        count(named.apply(Aggregate.Kind.COUNT)));
        };
    }

    /** A sum of no rows is null, where a count is zero. */
    private Expression count(String measure) throws NotCovered {
        return Functions.call("coalesce", List.of(over(Aggregate.Kind.SUM, measure), Literal.of(BigDecimal.ZERO)));
    }

    private Aggregate over(Aggregate.Kind kind, String measure) throws NotCovered {
        int source = cube.names().lastIndexOf(measure);
        if (source < dimensions) {
            throw new NotCovered("it does not hold " + measure);
        }
        if (!spec.sources().contains(source)) {
            spec = spec.withSlot(cube.column(source), source);
        }
        int slot = spec.sources().indexOf(source);
        outputs.add(slot);
        Aggregate aggregate =
                new Aggregate(kind, new ColumnRef(slot, cube.column(source).type()), false);
        aggregates.add(aggregate);
        return aggregate;
    }
}
