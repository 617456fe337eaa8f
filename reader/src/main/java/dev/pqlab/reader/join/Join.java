package dev.pqlab.reader.join;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchPile;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.core.vector.Vector;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One scan of several tables that equalities join. Every table but the largest is held in memory, and all of them are
 * read by the ordinary scan. A dimension's columns are logged under its name and a dot.
 */
public final class Join {
    private final List<Member> members;
    private final Scan scan;
    private final ScanSpec spec;
    private final List<Integer> tableOfSlot;
    private final JoinTree tree;

    /** The slots that are needed once all the tables are joined. */
    private final BitSet finalSlots;

    private final Map<Integer, ScanSpec> scanned;

    /** An open table, by the name that the query gives it. */
    public record Member(String name, Table table) {}

    /**
     * Each slot of the scan belongs to one table, and its source is a column of that table. The map takes what is asked
     * of each table, by its place, with the filters that the others' keys add.
     */
    public Join(List<Member> members, Scan scan, List<Integer> tableOfSlot, Map<Integer, ScanSpec> scanned) {
        this.scanned = scanned;
        this.members = members;
        this.scan = scan;
        this.tableOfSlot = tableOfSlot;
        spec = scan.spec();
        tree = JoinTree.of(spec, tableOfSlot, members);
        finalSlots = new Junction(true, tree.residue()).slots();
        finalSlots.or(spec.outputSlots());
    }

    /** The joined rows, in the order of the facts. Nothing is read until the first piece is asked for. */
    public Iterator<Morsel> morsels() {
        Condition residue = new Junction(true, tree.residue());
        Iterator<Morsel> joined = Iterators.deferred(() -> morsels(tree.root(), finalSlots, scan.ledger()));
        return tree.residue().isEmpty()
                ? joined
                : Iterators.map(
                        joined,
                        morsel -> sink -> morsel.read(batch -> {
                            int[] rows = new int[batch.size()];
                            int count = Marks.toRows(new Evaluator(batch).marksOf(residue), batch.size(), rows);
                            return count == 0 || sink.accept(batch.select(rows, count));
                        }));
    }

    /** A table joined to all that hang from it, with those of the wanted slots that any of them has. */
    private Iterator<Morsel> morsels(int table, BitSet wanted, Ledger ledger) {
        List<JoinTree.Branch> branches = tree.branches().get(table);
        List<ScanSpec.Conjunct> filter = new ArrayList<>(tree.filters().get(table));
        List<Dimension> dimensions = new ArrayList<>();
        for (JoinTree.Branch branch : branches) {
            Dimension dimension = build(branch, wanted);
            dimensions.add(dimension);
            if (scan.uses(Technique.JOIN_FILTER) && tree.isFiltered(branch.table())) {
                String name = members.get(branch.table()).name();
                dimension
                        .filters(scan.engine())
                        .forEach(condition -> filter.add(
                                new ScanSpec.Conjunct(condition, JoinKeys.describe(condition, name, scan.engine()))));
            }
        }
        filter.sort(Comparator.comparing(conjunct -> conjunct.condition().canFail()));
        // Entry i has the slots that are needed before join i, and the last those needed after them all.
        BitSet[] kept = new BitSet[branches.size() + 1];
        kept[branches.size()] = wanted;
        for (int index = branches.size() - 1; index >= 0; index--) {
            kept[index] = with(kept[index + 1], branches.get(index).probes());
        }
        ScanSpec asked = specOf(table, filter, kept[0]);
        scanned.put(table, asked);
        // A row that a table's own filter keeps may yet be dropped, so no table knows how many are still wanted.
        LongSupplier unlimited = scan.stopsEarly() && table == tree.root() ? () -> Long.MAX_VALUE : null;
        Iterator<Morsel> own =
                members.get(table).table().scan(new Scan(asked, scan.engine(), scan.workers(), unlimited, ledger));
        return Iterators.map(own, morsel -> sink -> {
            Morsel.Sink chain = sink;
            for (int index = dimensions.size() - 1; index >= 0; index--) {
                Morsel.Sink next = chain;
                Dimension dimension = dimensions.get(index);
                BitSet after = kept[index + 1];
                chain = batch -> dimension.join(batch, after, next);
            }
            Morsel.Sink first = chain;
            BitSet outputs = asked.outputSlots();
            AtomicLong rows = new AtomicLong();
            morsel.read(batch -> {
                rows.addAndGet(batch.size());
                return first.accept(batch.only(outputs));
            });
            ledger.add(null, Counter.ROWS_JOINED, rows.get());
        });
    }

    private static BitSet with(BitSet slots, List<Expression> expressions) {
        BitSet more = (BitSet) slots.clone();
        expressions.forEach(expression -> more.or(expression.slots()));
        return more;
    }

    /** Columns of the other tables are not read here. They repeat one of this table's, so that slot numbers stay valid. */
    private ScanSpec specOf(int table, List<ScanSpec.Conjunct> filter, BitSet wanted) {
        int idle = IntStream.range(0, spec.width())
                .filter(slot -> tableOfSlot.get(slot) == table && spec.sources().get(slot) != ScanSpec.ROW_NUMBER)
                .findFirst()
                .orElseThrow();
        int[] like = IntStream.range(0, spec.width())
                .map(slot -> tableOfSlot.get(slot) == table ? slot : idle)
                .toArray();
        return new ScanSpec(
                Arrays.stream(like).mapToObj(spec.columns()::get).toList(),
                Arrays.stream(like).mapToObj(spec.sources()::get).toList(),
                filter,
                wanted.stream().filter(slot -> like[slot] == slot).boxed().collect(Collectors.toSet()));
    }

    private Dimension build(JoinTree.Branch branch, BitSet wanted) {
        BitSet slots = with(wanted, branch.keys());
        int[] held = slots.stream()
                .filter(slot -> hangsFrom(branch.table(), tableOfSlot.get(slot)))
                .toArray();
        BatchPile pile = new BatchPile(Arrays.stream(held)
                .mapToObj(slot -> spec.columns().get(slot).type())
                .toList());
        Ledger own = new Ledger();
        scan.workers()
                .map(morsels(branch.table(), slots, own), 2 * scan.workers().threads(), morsel -> {
                    List<Batch> batches = new ArrayList<>();
                    morsel.read(batch -> batches.add(
                            Batch.of(Arrays.stream(held).mapToObj(batch::column).toList(), batch.size())
                                    .copy()));
                    return batches;
                })
                .forEachRemaining(batches -> batches.forEach(pile::add));
        scan.ledger().include(own.close(), members.get(branch.table()).name() + ".");
        Batch packed = pile.join(scan.workers());
        @Nullable Vector[] columns = new Vector[spec.width()];
        IntStream.range(0, held.length).forEach(index -> columns[held[index]] = packed.column(index));
        Batch rows = new Batch(columns, packed.size());
        return new Dimension(rows.only(wanted), new Evaluator(rows).project(branch.keys()), branch.probes());
    }

    private boolean hangsFrom(int above, int table) {
        return above == table
                || tree.branches().get(above).stream().anyMatch(branch -> hangsFrom(branch.table(), table));
    }
}
