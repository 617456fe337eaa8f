package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Pushdown;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.Trait;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.plan.RowGroupPlan;
import dev.pqlab.reader.plan.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The dictionaries and bloom filters that could rule out what is left of a row group. */
final class Probes {
    private final ParquetScan file;
    private final RowGroupPlan group;
    private final Function<Leaf, ChunkPages> pages;
    private final boolean frugal;

    private final boolean apart;

    /** The conditions by which a probe could rule the rows out. */
    private final List<Condition> open;

    /** The bytes that ruling them out would save. */
    private final long stake;

    private final Map<Integer, Boolean> dictionaryFound = new HashMap<>();
    private final Map<Integer, Optional<BloomProbe>> blooms = new HashMap<>();

    enum Kind {
        DICTIONARY,
        BLOOM_FILTER
    }

    /** Whether an engine probes after it has read the page index. */
    static boolean comeLast(Engine engine) {
        return engine.uses(Technique.FRUGAL_PROBES) || engine.has(Trait.PROBES_LAST);
    }

    record Probe(Kind kind, ChunkPages pages) {}

    Probes(ParquetScan file, RowGroupPlan group, List<Segment> left, Function<Leaf, ChunkPages> pages) {
        this.file = file;
        this.group = group;
        this.pages = pages;
        frugal = file.scan().uses(Technique.FRUGAL_PROBES);
        apart = file.scan().engine().has(Trait.PROBES_TESTS_APART);
        // A condition that some pages prove true has a match, so no probe can rule it out.
        open = new ArrayList<>(left.isEmpty() ? List.of() : group.rows().undecided());
        for (Segment rows : left) {
            open.retainAll(rows.undecided());
        }
        stake = open.isEmpty()
                ? 0
                : (long) ((double) Segment.rowsOf(left)
                        / (double) group.rows().rows()
                        * (double) file.neededBytes(group.index()));
    }

    /** Those that the engine uses, in the order in which it tries them. */
    private List<Kind> kinds() {
        List<Kind> kinds = new ArrayList<>();
        if (file.scan().uses(Technique.DICTIONARY_FILTER)) {
            kinds.add(Kind.DICTIONARY);
        }
        if (file.scan().uses(Technique.BLOOM_FILTER)) {
            kinds.add(comeLast(file.scan().engine()) ? 0 : kinds.size(), Kind.BLOOM_FILTER);
        }
        return kinds;
    }

    private Condition pushedFor(Kind kind) {
        return file.pushedAt(kind == Kind.DICTIONARY ? Pushdown.Level.DICTIONARY : Pushdown.Level.BLOOM_FILTER)
                .ofAll(open);
    }

    /** What is probed for, whatever the probes for the others showed. */
    private List<Condition> separately(Kind kind) {
        Condition pushed = pushedFor(kind);
        return file.scan().engine().has(Trait.PROBES_EVERY_COLUMN) ? Junction.conjuncts(pushed) : List.of(pushed);
    }

    private Verdict byStatistics(Condition condition) {
        return apart ? Verdict.MAYBE : condition.judge(group::zone);
    }

    /** Every probe that a read could make, in order. Nothing is fetched. */
    List<Probe> possible() {
        return kinds().stream()
                .flatMap(kind -> separately(kind).stream()
                        .flatMap(this::undecidedParts)
                        .filter(part -> isWorthProbing(kind, part))
                        .map(Probes::slotOf)
                        .distinct()
                        .map(slot -> new Probe(kind, pagesOf(slot))))
                .toList();
    }

    private Stream<Condition> undecidedParts(Condition condition) {
        return byStatistics(condition) == Verdict.NO_ROWS
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(condition),
                        condition instanceof Junction junction
                                ? junction.inputs().stream().flatMap(this::undecidedParts)
                                : Stream.empty());
    }

    /** What proves that no row matches, if anything does. Each probe is fetched at most once, when it is first needed. */
    Optional<Skip.Reason> exclude(RowGroupChunks chunks) {
        for (Kind kind : open.isEmpty() ? List.<Kind>of() : kinds()) {
            boolean excluded = false;
            for (Condition part : separately(kind)) {
                excluded |= excludes(part, kind, chunks);
            }
            if (excluded) {
                return Optional.of(kind == Kind.DICTIONARY ? Skip.Reason.DICTIONARY : Skip.Reason.BLOOM_FILTER);
            }
        }
        return Optional.empty();
    }

    private boolean excludes(Condition condition, Kind kind, RowGroupChunks chunks) {
        if (byStatistics(condition) == Verdict.NO_ROWS) {
            return true;
        }
        if (isWorthProbing(kind, condition)) {
            Chunk chunk = chunks.only(slotOf(condition));
            if (chunk.metadata()
                    .locating(() -> kind == Kind.DICTIONARY
                            ? byDictionary(condition, chunk, chunks.ledger())
                            : byBloomFilter(condition, chunk, chunks.ledger()))) {
                return true;
            }
        }
        if (!(condition instanceof Junction junction)) {
            return false;
        }
        // One excluded part settles an AND, and one that is not settles an OR.
        for (Condition part : junction.inputs()) {
            if (excludes(part, kind, chunks) == junction.all()) {
                return junction.all();
            }
        }
        return !junction.all();
    }

    private static int slotOf(Condition condition) {
        return condition.slots().nextSetBit(0);
    }

    private boolean isWorthProbing(Kind kind, Condition condition) {
        int slot = slotOf(condition);
        if (condition.slots().cardinality() != 1
                || file.scan().spec().isRowNumber(slot)
                || file.source(slot).isNested()
                || condition.canFail()
                || (apart && condition instanceof Junction)
                || (file.scan().engine().has(Trait.PROBES_LAST) && byStatistics(condition) == Verdict.ALL_ROWS)
                || mayChooseNull(condition, slot)) {
            return false;
        }
        ChunkPages chunk = pagesOf(slot);
        boolean answers = kind == Kind.DICTIONARY
                ? chunk.isWhollyDictionaryEncoded()
                : BloomProbe.exists(chunk.metadata()) && pointsOf(condition).isPresent() && (!frugal || canPay(chunk));
        return answers && !(frugal && choosesABound(condition, slot));
    }

    private Optional<List<Value>> pointsOf(Condition condition) {
        int most = file.scan().engine().pushdown().longestList();
        return condition instanceof InSet test && test.isPlain()
                ? most == Integer.MAX_VALUE
                        ? test.set().points()
                        : test.set().points().or(() -> test.set().points(most))
                : Optional.empty();
    }

    /** Neither kind of probe knows of nulls. */
    private boolean mayChooseNull(Condition condition, int slot) {
        FlatVector onlyNull = file.leafOf(slot).stored().newVector(1);
        onlyNull.appendNull();
        return file.leafOf(slot).maxDefinition() > 0
                && group.zone(slot).mayHaveNulls()
                && Evaluator.over(slot, onlyNull).marksOf(condition)[0] == 1;
    }

    /** A chunk's min and max are nearly always among its values, so a probe would only confirm a match. */
    private boolean choosesABound(Condition condition, int slot) {
        Zone zone = group.zone(slot);
        FlatVector bounds = file.leafOf(slot).stored().newVector(2);
        Stream.of(zone.min(), zone.max()).filter(Objects::nonNull).forEach(bounds::append);
        return bounds.size() > 0 && Marks.count(Evaluator.over(slot, bounds).marksOf(condition), bounds.size()) > 0;
    }

    /** A filter is worth fetching if it is smaller than what it could save, which a dictionary would also settle. */
    private boolean canPay(ChunkPages chunk) {
        boolean dictionaryDecides = file.scan().uses(Technique.DICTIONARY_FILTER) && chunk.isWhollyDictionaryEncoded();
        long alternative =
                dictionaryDecides ? chunk.dictionary().map(Part::length).orElse(0L) : stake;
        return chunk.metadata().stored().getBloom_filter_length() < alternative;
    }

    private boolean byDictionary(Condition condition, Chunk chunk, Ledger ledger) {
        int slot = slotOf(condition);
        return dictionaryFound.computeIfAbsent(slot, unused -> fetchDictionary(chunk, ledger))
                && chunk.dictionarySize() <= file.scan().engine().pushdown().largestDictionary()
                && Marks.count(Evaluator.marksOfEntries(condition, slot, chunk.dictionary()), chunk.dictionarySize())
                        == 0;
    }

    private boolean fetchDictionary(Chunk chunk, Ledger ledger) {
        chunk.dictionaryPart()
                .ifPresent(part -> chunk.receive(part, file.input().fetch(part, ledger)));
        boolean found = chunk.hasWholeDictionary();
        if (found && !frugal) {
            chunk.dictionary();
            chunk.forgetDictionaryBytes();
        }
        return found;
    }

    private boolean byBloomFilter(Condition condition, Chunk chunk, Ledger ledger) {
        Optional<BloomProbe> bloom = blooms.computeIfAbsent(
                slotOf(condition), unused -> BloomProbe.read(chunk.metadata(), file.input(), ledger));
        return bloom.isPresent() && pointsOf(condition).orElseThrow().stream().noneMatch(bloom.get()::mayHold);
    }

    private ChunkPages pagesOf(int slot) {
        return pages.apply(file.leafOf(slot));
    }
}
