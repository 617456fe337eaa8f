package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.schema.Column;
import dev.pqlab.reader.Pushdown;
import dev.pqlab.reader.PushedFilter;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.Trait;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.plan.FilePlan;
import dev.pqlab.reader.plan.Planner;
import dev.pqlab.reader.plan.RowGroupPlan;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.scan.FileScan;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The scan of one Parquet file: judges its row groups by the footer, and follows that plan. */
final class ParquetScan implements FileScan {
    private static final int LONG_ROW_GROUP = 1 << 19;

    private final CountedInput input;
    private final Footer footer;
    private final Scan scan;
    private final Planner planner;
    private final List<Leaf> neededLeaves;
    private final List<Condition> testedLast;
    private boolean onlyRequests;

    /** A row group that the plan keeps, and the section of the ledger for all that is done with it. */
    record Kept(RowGroupPlan plan, Ledger ledger) {}

    ParquetScan(CountedInput input, Footer footer, Scan scan) {
        this.input = new CountedInput(input.file(), input.name(), footer.wholeFile());
        this.footer = footer;
        this.scan = scan;
        planner = new Planner(scan.spec(), scan.engine(), this::storedColumn);
        PushedFilter rowFilter = pushedAt(Pushdown.Level.ROWS);
        List<Condition> conditions = scan.spec().conditions();
        boolean allPushed = !scan.uses(Technique.LATE_MATERIALIZATION)
                || conditions.stream().allMatch(rowFilter::takesWhole);
        // One that can fail stays behind those that guard it.
        testedLast = allPushed
                ? List.of()
                : conditions.stream()
                        .filter(condition -> condition.canFail() || !rowFilter.takesWhole(condition))
                        .toList();
        neededLeaves = leavesOf(scan.spec().neededSlots());
    }

    @Override
    public FilePlan plan() {
        return new FileJudge(this, footer).plan();
    }

    @Override
    public Iterator<Morsel> read(FilePlan plan) {
        Iterator<List<RowGroupMorsel>> groups = RowGroupSequence.isNeededBy(scan.engine())
                ? new RowGroupSequence(this).fetch(follow(plan))
                : scan.workers().map(follow(plan), window(), group -> new RowGroupScan(this, group).prepare());
        return Iterators.flatten(Iterators.map(groups, Iterators::<Morsel>draining));
    }

    @Override
    public void logRequestsOf(FilePlan plan) {
        onlyRequests = true;
        FileScan.super.logRequestsOf(plan);
    }

    /** Whether no morsel will be read. */
    boolean isOnlyForRequests() {
        return onlyRequests;
    }

    /** An answer must hold every matching row, so a file with values that the engine would miss is read with more care. */
    @Override
    public Iterator<Morsel> read() {
        FilePlan plan = plan();
        Optional<String> hidden = new HiddenValues(this, footer, plan).describeOne();
        if (hidden.isEmpty()) {
            return read(plan);
        }
        scan.ledger()
                .warn(
                        "%s holds %s that its statistics hide. %s can miss such rows, and so read less than is counted here."
                                .formatted(
                                        input.name(),
                                        hidden.get(),
                                        scan.engine().title()));
        return new ParquetScan(input, footer, scan.lacking(Trait.ASSUMES_NO_NAN, Trait.TRUSTS_NULL_COUNTS)).read();
    }

    PushedFilter pushedAt(Pushdown.Level level) {
        return new PushedFilter(scan.engine(), level, this::storedColumn);
    }

    /** The column at a slot, as this file stores it. */
    private Column storedColumn(int slot) {
        Column declared = scan.spec().columns().get(slot);
        if (scan.spec().isRowNumber(slot) || source(slot).isNested()) {
            return declared;
        }
        Leaf leaf = leafOf(slot);
        return new Column(declared.name(), leaf.stored().type(), declared.nullable(), leaf.primitive());
    }

    /** The conditions that late materialization tests only once it has fetched the other columns. */
    List<Condition> testedLast() {
        return testedLast;
    }

    List<Condition> testedFirst(Segment rows) {
        return testedLast.isEmpty()
                ? rows.undecided()
                : rows.undecided().stream()
                        .filter(condition -> !testedLast.contains(condition))
                        .toList();
    }

    /** The stored columns that are needed after the conditions that are tested first. */
    BitSet laterSlots() {
        BitSet slots = scan.spec().storedSlotsOf(testedLast);
        slots.or(scan.spec().outputSlots());
        return scan.spec().stored(slots);
    }

    /** Row groups belong to the split in which they start. */
    Collection<List<Kept>> bySplit(Iterator<Kept> groups) {
        Map<Long, List<Kept>> splits = new LinkedHashMap<>();
        groups.forEachRemaining(group -> splits.computeIfAbsent(
                        neededLeaves.isEmpty()
                                ? 0
                                : scan.engine()
                                        .fetching()
                                        .splitAt(metadata(
                                                        group.plan().index(),
                                                        footer.columns()
                                                                .leaves()
                                                                .get(0))
                                                .start()),
                        unused -> new ArrayList<>())
                .add(group));
        return splits.values();
    }

    @Override
    public void logMost(FilePlan plan) {
        boolean together = scan.engine().has(Trait.MERGES_ACROSS_ROW_GROUPS);
        Iterator<Kept> groups = follow(plan);
        for (Iterator<Kept> some :
                together ? bySplit(groups).stream().map(List::iterator).toList() : List.of(groups)) {
            List<Part> parts = new ArrayList<>();
            scan.workers()
                    .map(some, window(), group -> new MostFetched(this, group).log())
                    .forEachRemaining(pages -> parts.addAll(together ? pages.mostParts() : List.of()));
            logRequests(parts, Phase.PAGES, scan.ledger());
        }
    }

    Usage plannedPages() {
        List<Request> requests = new ArrayList<>();
        follow(plan())
                .forEachRemaining(group -> new RowGroupScan(this, group)
                        .narrow()
                        .ifPresent(pages -> {
                            requests.addAll(requestsFor(pages.firstParts(), Phase.PAGES));
                            requests.addAll(requestsFor(pages.mostLaterParts(), Phase.MATCHING_PAGES));
                        }));
        return Usage.of(requests);
    }

    List<Request> requestsFor(Collection<Part> parts, Phase phase) {
        return input.requestsFor(parts, phase, scan.engine().fetching());
    }

    /** Logs the requests for some parts without making them, and returns their number. */
    int logRequests(List<Part> parts, Phase phase, Ledger ledger) {
        List<Request> requests = input.held() == null ? requestsFor(parts, phase) : List.of();
        requests.forEach(ledger::request);
        return requests.size();
    }

    /** The stored size of the chunks that the scan needs of a row group. */
    long neededBytes(int rowGroup) {
        return bytesOf(neededLeaves, rowGroup);
    }

    long storedBytes(int rowGroup) {
        return bytesOf(footer.columns().leaves(), rowGroup);
    }

    private long bytesOf(List<Leaf> leaves, int rowGroup) {
        long bytes = 0;
        for (Leaf leaf : leaves) {
            bytes += metadata(rowGroup, leaf).stored().getTotal_compressed_size();
        }
        return bytes;
    }

    /**
     * Fewer row groups are fetched ahead when they are large beside the heap, or so long that one keeps a thread busy.
     */
    private int window() {
        long largest = 0;
        for (int rowGroup = 0; rowGroup < footer.rowGroups(); rowGroup++) {
            largest = Math.max(largest, neededBytes(rowGroup));
        }
        boolean lengthy = footer.rows() > (long) LONG_ROW_GROUP * footer.rowGroups();
        int most = Math.min(scan.window(), lengthy ? scan.workers().threads() : Integer.MAX_VALUE);
        return (int) Math.max(1, Math.min(most, Runtime.getRuntime().maxMemory() / 8 / Math.max(1, largest)));
    }

    /** The kept row groups. Each verdict is logged when the scan reaches it, since a LIMIT may end the scan before. */
    private Iterator<Kept> follow(FilePlan plan) {
        scan.ledger().add(null, Counter.ROW_GROUPS_TOTAL, plan.rowGroups().size());
        Ledger ledger = scan.ledger().section();
        Deque<RowGroupPlan> unreached = new ArrayDeque<>(plan.rowGroups());
        scan.ledger().atClose(closing -> unreached.forEach(group -> skip(group.index(), Skip.Reason.LIMIT, closing)));
        return Iterators.generate(() -> {
            for (RowGroupPlan group = unreached.poll(); group != null; group = unreached.poll()) {
                for (int slot : group.statistics().keySet()) {
                    ledger.add(leafOf(slot).name(), Counter.VALUES_READ, 2);
                    ledger.add(
                            leafOf(slot).name(),
                            Counter.ACCESSES,
                            group.firstConsulted().contains(slot) ? 1 : 0);
                }
                if (group.dropped() != null) {
                    if (scan.engine().has(Trait.PROBES_EVERY_COLUMN)) {
                        new MostFetched(this, new Kept(group, ledger)).logProbesOfDropped();
                    }
                    scan.history().pass();
                    skip(group.index(), group.dropped(), ledger);
                } else if (group.isKept()) {
                    return Optional.of(new Kept(group, ledger.section()));
                }
            }
            return Optional.empty();
        });
    }

    void skip(int rowGroup, Skip.Reason reason, Ledger ledger) {
        int pages = 0;
        boolean counted = !neededLeaves.isEmpty();
        for (Leaf leaf : neededLeaves) {
            int own = ChunkTrail.countPages(metadata(rowGroup, leaf), ledger);
            pages += own;
            counted &= own > 0;
        }
        ledger.skip(new Skip(input.name(), rowGroup, null, Part.NONE, counted ? pages : Skip.UNCOUNTED, reason));
    }

    List<Leaf> leavesOf(BitSet slots) {
        return footer.columns().leavesOf(scan.spec(), slots);
    }

    /** Those of some stored slots that are not nested. */
    int[] flat(BitSet slots) {
        IntList flat = new IntArrayList();
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
            if (!source(slot).isNested()) {
                flat.add(slot);
            }
        }
        return flat.toIntArray();
    }

    List<Leaf> neededLeaves() {
        return neededLeaves;
    }

    ChunkMetadata metadata(int rowGroup, Leaf leaf) {
        return new ChunkMetadata(footer, input.location(), rowGroup, leaf);
    }

    ParquetColumns.Source source(int slot) {
        return footer.columns().source(scan.spec().sources().get(slot));
    }

    /** For a column that is not nested. */
    Leaf leafOf(int slot) {
        return source(slot).leaves().get(0);
    }

    @Override
    public Ledger ledger() {
        return scan.ledger();
    }

    CountedInput input() {
        return input;
    }

    Scan scan() {
        return scan;
    }

    Planner planner() {
        return planner;
    }
}
