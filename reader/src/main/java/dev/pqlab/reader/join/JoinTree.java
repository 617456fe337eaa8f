package dev.pqlab.reader.join;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Comparison;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Relation;
import dev.pqlab.core.expression.Term;
import dev.pqlab.core.sql.ScanSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a join's conditions fall to its tables. The equalities make a tree whose root is the largest table, the facts.
 *
 * @param branches for each table, those that hang from it
 * @param filters for each table, the conditions on it alone
 * @param residue the conditions that are tested on whole joined rows
 */
record JoinTree(int root, List<List<Branch>> branches, List<List<ScanSpec.Conjunct>> filters, List<Condition> residue) {
    /** A table, and its side and the side above it of each equality that joins it. */
    record Branch(int table, List<Expression> keys, List<Expression> probes) {}

    static JoinTree of(ScanSpec spec, List<Integer> tableOfSlot, List<Join.Member> members) {
        int root = IntStream.range(0, members.size())
                .boxed()
                .max(Comparator.comparingLong(
                        index -> members.get(index).table().bytes()))
                .orElseThrow();
        Function<Term, Set<Integer>> tablesOf =
                term -> term.slots().stream().mapToObj(tableOfSlot::get).collect(Collectors.toSet());
        List<List<ScanSpec.Conjunct>> filters = Stream.<List<ScanSpec.Conjunct>>generate(ArrayList::new)
                .limit(members.size())
                .toList();
        List<Condition> across = new ArrayList<>();
        for (ScanSpec.Conjunct conjunct : spec.filter()) {
            Set<Integer> tables = tablesOf.apply(conjunct.condition());
            if (tables.size() > 1) {
                across.add(conjunct.condition());
            } else {
                filters.get(tables.stream().findFirst().orElse(root)).add(conjunct);
            }
        }
        List<List<Branch>> branches = Stream.<List<Branch>>generate(ArrayList::new)
                .limit(members.size())
                .toList();
        List<Integer> reached = new ArrayList<>(List.of(root));
        for (int next = 0; next < reached.size(); next++) {
            int above = reached.get(next);
            for (int table = 0; table < members.size(); table++) {
                Branch branch = reached.contains(table) ? null : take(across, above, table, tablesOf);
                if (branch != null) {
                    branches.get(above).add(branch);
                    reached.add(table);
                }
            }
        }
        for (int table = 0; table < members.size(); table++) {
            if (!reached.contains(table)) {
                throw new BadRequestException(
                        "no equality joins table %s to %s; a join needs one such as a.key = b.key, with one table on each side"
                                .formatted(
                                        members.get(table).name(),
                                        members.get(root).name()));
            }
        }
        return new JoinTree(root, branches, filters, across);
    }

    /** Removes the equalities between two tables from some conditions. Null if there are none. */
    private static @Nullable Branch take(
            List<Condition> conditions, int above, int table, Function<Term, Set<Integer>> tablesOf) {
        Branch branch = new Branch(table, new ArrayList<>(), new ArrayList<>());
        for (Iterator<Condition> rest = conditions.iterator(); rest.hasNext(); ) {
            if (rest.next() instanceof Comparison equal && equal.relation() == Relation.EQUAL) {
                List<Set<Integer>> sides = equal.inputs().stream().map(tablesOf).toList();
                if (sides.contains(Set.of(above)) && sides.contains(Set.of(table))) {
                    branch.keys().add(equal.inputs().get(sides.indexOf(Set.of(table))));
                    branch.probes().add(equal.inputs().get(sides.indexOf(Set.of(above))));
                    rest.remove();
                }
            }
        }
        return branch.keys().isEmpty() ? null : branch;
    }

    /** Whether a table, or any that hangs from it, has a condition of its own. */
    boolean isFiltered(int table) {
        return !filters.get(table).isEmpty()
                || branches.get(table).stream().anyMatch(branch -> isFiltered(branch.table()));
    }
}
