package dev.pqlab.reader.parquet;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.core.vector.Value;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.scan.Scan;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tries to rule out a row group by its dictionaries and bloom filters. Each is fetched at most once, when first asked.
 */
final class Probes {
    private final RowGroupChunks chunks;
    private final FileScan file;
    private final Zones statistics;
    private final boolean frugal;
    private final Map<Integer, Boolean> dictionaryFound = new HashMap<>();
    private final Map<Integer, Optional<BloomProbe>> blooms = new HashMap<>();

    Probes(RowGroupChunks chunks, FileScan file, Zones statistics) {
        this.chunks = chunks;
        this.file = file;
        this.statistics = statistics;
        frugal = file.scan().uses(Technique.FRUGAL_PROBES);
    }

    /**
     * What proves that no row meets all the conditions, if anything does. The stake is the bytes that a proof would
     * save.
     */
    Optional<Skip.Reason> exclude(List<Condition> conditions, long stake) {
        Condition all = file.planner().pushable(new Junction(true, conditions));
        Scan scan = file.scan();
        if (scan.uses(Technique.DICTIONARY_FILTER) && !frugal && excludes(all, this::byDictionary)) {
            return Optional.of(Skip.Reason.DICTIONARY);
        }
        if (scan.uses(Technique.BLOOM_FILTER)
                && excludes(all, (condition, slot) -> byBloomFilter(condition, slot, stake))) {
            return Optional.of(Skip.Reason.BLOOM_FILTER);
        }
        return scan.uses(Technique.DICTIONARY_FILTER) && frugal && excludes(all, this::byDictionary)
                ? Optional.of(Skip.Reason.DICTIONARY)
                : Optional.empty();
    }

    /** Whether a condition on one flat column is proven to choose none of its values. */
    @FunctionalInterface
    private interface Probe {
        boolean excludes(Condition condition, int slot);
    }

    private boolean excludes(Condition condition, Probe probe) {
        if (condition.judge(statistics) == Verdict.NO_ROWS) {
            return true;
        }
        BitSet slots = condition.slots();
        int slot = slots.nextSetBit(0);
        boolean oneColumn = slots.cardinality() == 1
                && slot != file.scan().spec().rowNumberSlot()
                && !file.source(slot).isNested();
        if (oneColumn
                && !condition.canFail()
                && !mayChooseNull(condition, slot)
                && chunk(slot).locating(() -> probe.excludes(condition, slot))) {
            return true;
        }
        return condition instanceof Junction junction
                && (junction.all()
                        ? junction.inputs().stream().anyMatch(part -> excludes(part, probe))
                        : excludesEach(junction.inputs(), probe));
    }

    /** A plan cannot tell where a read would stop probing, so it goes on to the last. */
    private boolean excludesEach(List<Condition> parts, Probe probe) {
        boolean all = true;
        for (int index = 0; index < parts.size() && (all || chunks.planOnly()); index++) {
            all &= excludes(parts.get(index), probe);
        }
        return all;
    }

    /** Neither kind of probe knows of nulls. */
    private boolean mayChooseNull(Condition condition, int slot) {
        FlatVector onlyNull = chunk(slot).leaf().stored().newVector(1);
        onlyNull.appendNull();
        return chunk(slot).leaf().maxDefinition() > 0
                && statistics.of(slot).mayHaveNulls()
                && Evaluator.over(slot, onlyNull).marksOf(condition)[0] == 1;
    }

    private boolean byDictionary(Condition condition, int slot) {
        Chunk chunk = chunk(slot);
        if (!chunk.isWhollyDictionaryEncoded() || (frugal && choosesABound(condition, slot))) {
            return false;
        }
        if (!dictionaryFound.computeIfAbsent(slot, unused -> fetchDictionary(chunk))) {
            return false;
        }
        int entries = chunk.dictionarySize();
        byte[] marks = Evaluator.marksOfEntries(condition, slot, chunk.dictionary());
        return Marks.count(marks, entries) == 0;
    }

    private boolean fetchDictionary(Chunk chunk) {
        if (chunks.planOnly()) {
            // A read may not get as far as this probe, and then fetches the dictionary with the pages. So both are
            // counted.
            chunk.dictionaryPart().ifPresent(part -> chunks.pretendToFetch(List.of(part)));
            // A dictionary that is kept leaves a hole, which can split a later request in two.
            chunks.ledger().add(null, Counter.REQUESTS, frugal ? 1 : 0);
            return false;
        }
        chunk.dictionaryPart()
                .ifPresent(part -> chunk.receive(part, file.input().fetch(part, chunks.ledger())));
        boolean found = chunk.hasWholeDictionary();
        if (found && !frugal) {
            chunk.dictionary();
            chunk.forgetDictionaryBytes();
        }
        return found;
    }

    /** A chunk's min and max are nearly always among its values, so a probe would only confirm a match. */
    private boolean choosesABound(Condition condition, int slot) {
        Zone zone = statistics.of(slot);
        FlatVector bounds = chunk(slot).leaf().stored().newVector(2);
        Stream.of(zone.min(), zone.max()).filter(Objects::nonNull).forEach(bounds::append);
        return bounds.size() > 0 && Marks.count(Evaluator.over(slot, bounds).marksOf(condition), bounds.size()) > 0;
    }

    private boolean byBloomFilter(Condition condition, int slot, long stake) {
        Chunk chunk = chunk(slot);
        if (!(condition instanceof InSet test && test.operand() instanceof ColumnRef)
                || !BloomProbe.exists(chunk.metadata())) {
            return false;
        }
        Optional<List<Value>> points = test.set().points();
        if (points.isEmpty() || (frugal && (choosesABound(condition, slot) || !canPay(chunk, stake)))) {
            return false;
        }
        Optional<BloomProbe> bloom = blooms.computeIfAbsent(slot, unused -> fetchBloomFilter(chunk.metadata()));
        return bloom.isPresent() && points.get().stream().noneMatch(bloom.get()::mayHold);
    }

    /** A plan fetches one only if the footer does not give its length. */
    private Optional<BloomProbe> fetchBloomFilter(ChunkMetadata chunk) {
        if (chunks.planOnly() && chunk.stored().isSetBloom_filter_length()) {
            long offset = chunk.bloomFilterOffset().orElseThrow();
            chunks.pretendToFetch(
                    List.of(chunk.part(offset, offset + chunk.stored().getBloom_filter_length(), Purpose.BLOOM)));
            return Optional.empty();
        }
        return BloomProbe.read(chunk, file.input(), chunks.ledger());
    }

    /** A filter is worth fetching if it is smaller than what it could save, which a dictionary would also settle. */
    private boolean canPay(Chunk chunk, long stake) {
        boolean dictionaryDecides = file.scan().uses(Technique.DICTIONARY_FILTER) && chunk.isWhollyDictionaryEncoded();
        long alternative =
                dictionaryDecides ? chunk.dictionaryPart().map(Part::length).orElse(0L) : stake;
        return chunk.metadata().stored().getBloom_filter_length() < alternative;
    }

    private Chunk chunk(int slot) {
        return chunks.only(slot);
    }
}
