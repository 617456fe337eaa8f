package dev.pqlab.reader.workload;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.expression.Wording;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.RowSample;
import dev.pqlab.core.vector.ValueIds;
import dev.pqlab.core.vector.Vector;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.join.JoinKeys;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.plan.FilePlan;
import dev.pqlab.reader.plan.RowGroupPlan;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.snapshot.TableLog;
import dev.pqlab.reader.table.TableOpener;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose files can be read. Its rows supply the values that SQL leaves open, such as parameters. Those reads
 * count in no cost. Each column has the slot of its own number.
 */
public final class KnownTable {
    private static final int SAMPLE_ROWS = 1 << 14;

    /** Of a larger table, only so large a share of the row groups is read for a sample or a range. */
    private static final long BYTES_READ_WHOLE = 1_000_000_000;

    private static final int MOST_KEYS = 4_000_000;

    private final TableOpener opener;
    private final Snapshot snapshot;
    private final Schema schema;
    private final Map<Integer, Vector> samples = new HashMap<>();
    private final Map<Expression, List<Value>> sortedSamples = new HashMap<>();
    private final Map<Integer, Zone> ranges = new HashMap<>();
    private final Map<List<Object>, Optional<Condition>> keyFilters = new HashMap<>();

    public KnownTable(TableOpener opener, Snapshot files) {
        this.opener = opener;
        snapshot = opener.described(files, column -> true);
        try (Table table = opener.open(snapshot)) {
            schema = table.schema();
        }
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    Schema schema() {
        return schema;
    }

    ColumnRef column(int slot) {
        return new ColumnRef(slot, schema.column(slot).type());
    }

    boolean isPartition(int slot) {
        String name = schema.column(slot).name();
        return snapshot.log() != null
                ? snapshot.log().partitionBy().contains(TableLog.Level.of(name))
                : snapshot.files().get(0).partitionNames().stream().anyMatch(name::equalsIgnoreCase);
    }

    /** Whether each file stores a column in the table's own type, so that its min and max are in the table's units. */
    boolean isStoredAlike(int slot) {
        Column column = schema.column(slot);
        return snapshot.files().stream()
                .map(file -> file.contents().columns())
                .filter(Objects::nonNull)
                .allMatch(own -> own.find(column.name()).stream()
                        .anyMatch(place -> own.column(place).type().equals(column.type())));
    }

    ScanSpec scan(List<ScanSpec.Conjunct> filter, Set<Integer> outputs) {
        List<Integer> sources = IntStream.range(0, schema.sources()).boxed().toList();
        return new ScanSpec(sources.stream().map(schema::column).toList(), sources, filter, outputs);
    }

    /** An even sample of some columns. It is of the same rows, whichever they are. */
    Batch sample(BitSet slots) {
        List<Integer> missing = slots.stream()
                .boxed()
                .filter(slot -> !samples.containsKey(slot))
                .toList();
        if (!missing.isEmpty()) {
            RowSample sample = new RowSample(
                    missing.stream().map(slot -> column(slot).type()).toList(),
                    1,
                    rows -> rows.size() > SAMPLE_ROWS,
                    opener.workers());
            read(scan(List.of(), Set.copyOf(missing)), true, batch -> {
                sample.accept(Batch.of(missing.stream().map(batch::column).toList(), batch.size())
                        .copy());
                return true;
            });
            Batch taken = sample.take();
            IntStream.range(0, missing.size()).forEach(index -> samples.put(missing.get(index), taken.column(index)));
        }
        @Nullable Vector[] columns = new Vector[schema.sources()];
        samples.forEach((slot, values) -> columns[slot] = values);
        return new Batch(
                columns,
                samples.values().stream().mapToInt(Vector::size).findAny().orElse(0));
    }

    /** An expression's values in a sample, ascending and without nulls. */
    List<Value> sortedSample(Expression expression) {
        return sortedSamples.computeIfAbsent(expression, unused -> {
            FlatVector values = new Evaluator(sample(expression.slots()))
                    .valuesOf(expression)
                    .flat();
            return IntStream.range(0, values.size())
                    .mapToObj(values::get)
                    .filter(Objects::nonNull)
                    .sorted()
                    .toList();
        });
    }

    /** A column's least and greatest value. Both are null if it has none. */
    public Zone rangeOf(int slot) {
        return ranges.computeIfAbsent(slot, unused -> rangeInFooters(slot).orElseGet(() -> rangeInRows(slot)));
    }

    /** Empty unless every row group has exact bounds in the table's own units. Those of text may have been shortened. */
    private Optional<Zone> rangeInFooters(int slot) {
        if (isPartition(slot) || !isStoredAlike(slot) || column(slot).type().isHeldAsBytes()) {
            return Optional.empty();
        }
        // A test that every row passes makes the plan hold the column's min and max.
        Condition any = new InSet(column(slot), ValueSet.EMPTY.complement(), Wording.RANGE);
        Scan scan = new Scan(
                scan(List.of(new ScanSpec.Conjunct(any, "")), Set.of()),
                ReaderProfile.FULL.engine(),
                opener.workers(),
                null,
                new Ledger());
        List<Zone> zones = new ArrayList<>();
        try (Table table = opener.open(snapshot)) {
            table.files(scan).forEachRemaining(file -> {
                List<RowGroupPlan> groups = file.plan().rowGroups();
                zones.addAll(
                        groups.isEmpty()
                                ? List.of(Zone.UNKNOWN)
                                : groups.stream().map(group -> group.zone(slot)).toList());
            });
        }
        return zones.stream()
                .reduce(Zone::union)
                .filter(zone -> zone.min() != null && zone.max() != null && !zone.mayHaveNaN());
    }

    private Zone rangeInRows(int slot) {
        AtomicReference<Zone> range = new AtomicReference<>(Zone.ONLY_NULLS);
        read(scan(List.of(), Set.of(slot)), !isPartition(slot), batch -> {
            FlatVector values = batch.column(slot).flat().withoutNulls();
            for (boolean greatest : values.size() == 0 ? List.<Boolean>of() : List.of(false, true)) {
                range.accumulateAndGet(Zone.of(values.get(values.extreme(0, values.size(), greatest))), Zone::union);
            }
            return true;
        });
        return requireNonNull(range.get());
    }

    /** What an engine derives for another table's column from the keys of some of this one's rows. Empty if they are too many. */
    Optional<Condition> keyFilter(List<ScanSpec.Conjunct> filter, ColumnRef key, ColumnRef other, Engine engine) {
        Set<Condition> conditions =
                filter.stream().map(ScanSpec.Conjunct::condition).collect(Collectors.toSet());
        return keyFilters.computeIfAbsent(List.of(conditions, key, other, engine), unused -> {
            ValueIds keys = new ValueIds(FlatVector.of(key.type(), 0));
            read(scan(filter, Set.of(key.slot())), false, batch -> {
                keys.assign(batch.column(key.slot()), new int[batch.size()]);
                return keys.distinct().size() <= MOST_KEYS;
            });
            return keys.distinct().size() > MOST_KEYS
                    ? Optional.empty()
                    : Optional.of(JoinKeys.filterOn(other, keys.distinct(), engine));
        });
    }

    /** A thinned read of a large table takes evenly spaced row groups, and always the last of the last file. */
    private void read(ScanSpec spec, boolean thinned, Morsel.Sink sink) {
        long stride = thinned ? snapshot.bytes() / BYTES_READ_WHOLE + 1 : 1;
        AtomicLong groups = new AtomicLong();
        try (Table table = opener.open(snapshot)) {
            var files = table.files(new Scan(spec, ReaderProfile.FULL.engine(), opener.workers(), null, new Ledger()));
            boolean[] wanted = {true};
            for (int left = snapshot.files().size(); wanted[0] && files.hasNext(); left--) {
                var file = files.next();
                FilePlan whole = file.plan();
                int last = left == 1 ? whole.rowGroups().size() - 1 : -1;
                Predicate<Integer> stays = index -> groups.getAndIncrement() % stride == 0 || index == last;
                var morsels = file.read(whole.thinned(group -> stays.test(group.index())));
                while (wanted[0] && morsels.hasNext()) {
                    morsels.next().read(batch -> wanted[0] = sink.accept(batch));
                }
            }
        }
    }
}
