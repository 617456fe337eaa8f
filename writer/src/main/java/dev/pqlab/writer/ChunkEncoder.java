package dev.pqlab.writer;

import dev.pqlab.core.convention.GeoExtent;
import dev.pqlab.core.convention.Rebase;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.schema.Categories;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.vector.BatchPile;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.ValueIds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one column chunk. The pages' contents are made here, a vector at a time. It shares nothing with other chunks, so each can have a thread.
 */
final class ChunkEncoder {
    /** Any read of a chunk fetches its whole dictionary, so one that was not asked for stays this small. */
    private static final long LARGEST_DICTIONARY_BYTES = 1 << 20;

    private final Plan plan;
    private final LeafFormat format;
    private final ColumnDescriptor leaf;
    private final ChunkStore store;
    private final ValueIds dictionary;
    private final @Nullable BloomBuilder bloom;
    /** Chosen by the first rows that have values. */
    private @Nullable ValueEncoding encoding;
    /** The entries that pages refer to; -1 if no page does. */
    private int dictionarySize = -1;

    /** Pages that wait until it is known whether they keep their dictionary. */
    private final List<CutPage> waiting = new ArrayList<>();

    /** The rows of the last page so far, which may yet grow, and their first row within the stretch. */
    private @Nullable ColumnEntries open;

    private int openRow;

    /** The open rows are cut again at so many entries, so that a huge page is not copied over and over. */
    private long entriesToCut;

    /** A page whose levels are encoded, and whose values are not. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record CutPage(
            PageCutter.Page page,
            byte[] levels,
            PageValues values,
            @Nullable GeospatialStatistics extent) {}

    /**
     * How every chunk of one leaf is to be written.
     *
     * @param rebase null unless the values are stored in Spark's legacy calendar
     * @param forSpark whether the table is Spark's, whose version 4.1 cannot read byte stream split
     */
    record Plan(
            LeafFormat format,
            MessageType alone,
            ColumnSettings settings,
            PageCompressor compressor,
            @Nullable Integer pageRows,
            @Nullable Rebase rebase,
            boolean forSpark) {
        Plan {
            ValueEncoding asked = settings.encoding();
            Column column = format.column();
            if (asked != null && !PageValues.allows(format, asked)) {
                throw new BadRequestException(
                        "column %s is %s, which cannot have the encoding %s; give it another under \"columns\" in a layout file"
                                .formatted(column.name(), column.type(), asked.label()));
            }
            if (Boolean.TRUE.equals(settings.bloom())
                    && (format.storage() == PrimitiveTypeName.BOOLEAN || format.storage() == PrimitiveTypeName.INT96)) {
                throw new BadRequestException("column " + column.name() + " is stored as " + format.storage()
                        + ", which cannot have a bloom filter");
            }
        }
    }

    ChunkEncoder(Plan plan, boolean firstOfFile, ChunkStore store) {
        this.plan = plan;
        this.store = store;
        format = plan.format();
        leaf = store.leaf();
        dictionary = ValueIds.keepingBits(FlatVector.of(format.column().type(), 0));
        bloom = Boolean.TRUE.equals(plan.settings().bloom())
                ? new BloomBuilder(format, plan.settings().bloomFpp())
                : null;
        encoding = plan.settings().encoding() == ValueEncoding.AUTO
                ? null
                : plan.settings().encoding();
        Categories categories = format.column().categories();
        if (categories != null) {
            FlatVector values =
                    FlatVector.of(format.column().type(), categories.values().size());
            categories.values().forEach(values::append);
            // A reader of the whole file learns them from its first chunk, so a long list without an order is not
            // repeated.
            if (firstOfFile
                    || categories.ordered()
                    || format.plainBytes(values, 0, values.size()) <= LARGEST_DICTIONARY_BYTES) {
                dictionary.assign(values, new int[values.size()]);
            }
        }
    }

    /**
     * Adds some rows of a stretch. A stretch starts a page, and its pages share one encoding. How its rows are shared out among
     * calls does not change the bytes.
     *
     * @param pageEnds the numbers of the stretch's rows after which a page must end
     */
    void append(ColumnEntries given, BitSet pageEnds, boolean endsStretch) throws IOException {
        ColumnEntries added = plan.rebase() == null ? given : given.withValues(plan.rebase()::write);
        ColumnEntries entries = open == null ? added : open.followedBy(added);
        boolean comparing = encoding == null && plan.settings().encoding() == ValueEncoding.AUTO;
        if (!endsStretch && (comparing || entries.count < entriesToCut)) {
            open = entries;
            return;
        }
        BitSet ends = pageEnds.get(openRow, Math.max(openRow, pageEnds.length()));
        PageValues values = encode(
                entries,
                encoding != null
                        ? encoding
                        : PageValues.allows(format, ValueEncoding.DICTIONARY)
                                ? ValueEncoding.DICTIONARY
                                : ValueEncoding.PLAIN);
        values = comparing ? smallest(entries, values, ends) : values;
        if (bloom != null) {
            values.forEachValue(bloom::add);
        }
        queue(entries, values, cut(entries, values, ends), endsStretch);
        if (values.encoding() != ValueEncoding.DICTIONARY
                || comparing
                || plan.settings().encoding() == ValueEncoding.DICTIONARY) {
            writeWaiting(values.encoding());
        } else if (endsStretch) {
            writeWaiting(encoding != null || dictionaryPays() ? ValueEncoding.DICTIONARY : ValueEncoding.PLAIN);
        }
    }

    /** Until the stretch ends, the last page stays open. */
    private void queue(ColumnEntries entries, PageValues values, List<PageCutter.Page> cut, boolean endsStretch) {
        // The library merges what each page is given, and keeps it only for the chunk.
        GeospatialStatistics extent = format.isGeometry() ? GeoExtent.of(entries.values) : null;
        for (PageCutter.Page page : endsStretch ? cut : cut.subList(0, cut.size() - 1)) {
            waiting.add(new CutPage(page, levelsOf(entries, page), values, extent));
            openRow += page.rows();
        }
        if (endsStretch) {
            open = null;
            openRow = 0;
            entriesToCut = 0;
        } else {
            PageCutter.Page last = cut.get(cut.size() - 1);
            open = entries.from(last.firstEntry(), values.slice(last.firstValue(), last.endValue()));
            entriesToCut = 2L * open.count;
        }
    }

    private byte[] levelsOf(ColumnEntries entries, PageCutter.Page page) {
        PageBuffer buffer = new PageBuffer();
        if (entries.repetitions != null) {
            buffer.putLevels(entries.repetitions, page.firstEntry(), page.endEntry(), leaf.getMaxRepetitionLevel());
        }
        if (entries.definitions != null) {
            buffer.putLevels(entries.definitions, page.firstEntry(), page.endEntry(), leaf.getMaxDefinitionLevel());
        } else if (leaf.getMaxDefinitionLevel() > 0) {
            buffer.putSameLevel(leaf.getMaxDefinitionLevel(), page.entries());
        }
        return Arrays.copyOf(buffer.array(), buffer.size());
    }

    private void writeWaiting(ValueEncoding chosen) throws IOException {
        PageBuffer buffer = new PageBuffer();
        for (CutPage cut : waiting) {
            PageCutter.Page page = cut.page();
            boolean asCut = cut.values().encoding() == chosen;
            PageValues values = asCut
                    ? cut.values()
                    : new PageValues(format, chosen, cut.values().slice(page.firstValue(), page.endValue()), null);
            int first = asCut ? page.firstValue() : 0;
            buffer.clear();
            buffer.reserve(cut.levels().length).put(cut.levels());
            Encoding used = values.put(first, first + page.values(), buffer);
            Statistics<?> statistics = values.statistics(first, first + page.values(), page.entries() - page.values());
            GeospatialStatistics extent = cut.extent();
            store.add(
                    buffer,
                    (pages, plain) -> pages.writePage(
                            plain,
                            page.entries(),
                            page.rows(),
                            statistics,
                            null,
                            extent,
                            Encoding.RLE,
                            Encoding.RLE,
                            used));
            encoding = page.values() > 0 ? chosen : encoding;
        }
        waiting.clear();
        if (chosen == ValueEncoding.DICTIONARY) {
            dictionarySize = dictionary.distinct().size();
        }
    }

    private List<PageCutter.Page> cut(ColumnEntries entries, PageValues values, BitSet ends) {
        return PageCutter.cut(
                entries,
                leaf.getMaxDefinitionLevel(),
                values,
                format.column().type().isHeldAsBytes(),
                plan.pageRows(),
                ends);
    }

    /**
     * A dictionary that grows too large gives way to plain values for the rest of the chunk, unless it was asked for.
     */
    private PageValues encode(ColumnEntries entries, ValueEncoding wanted) {
        if (wanted == ValueEncoding.DICTIONARY) {
            boolean forced = plan.settings().encoding() == ValueEncoding.DICTIONARY;
            Optional<int[]> ids = dictionary.assignAll(
                    entries.values,
                    distinct -> !forced && format.plainBytes(distinct, 0, distinct.size()) > LARGEST_DICTIONARY_BYTES);
            if (ids.isPresent()) {
                return new PageValues(format, wanted, dictionary.distinct(), ids.get());
            }
            encoding = ValueEncoding.PLAIN;
        }
        return new PageValues(
                format,
                wanted == ValueEncoding.DICTIONARY ? ValueEncoding.PLAIN : wanted,
                BatchPile.flatten(format.column().type(), entries.values),
                null);
    }

    private PageValues smallest(ColumnEntries entries, PageValues first, BitSet ends) throws IOException {
        PageValues best = first;
        long fewestBytes = compressedBytes(entries, first, ends);
        for (ValueEncoding candidate :
                List.of(ValueEncoding.PLAIN, ValueEncoding.DELTA, ValueEncoding.BYTE_STREAM_SPLIT)) {
            boolean readable = !(plan.forSpark() && candidate == ValueEncoding.BYTE_STREAM_SPLIT);
            if (candidate != first.encoding() && readable && PageValues.allows(format, candidate)) {
                PageValues values = encode(entries, candidate);
                long bytes = compressedBytes(entries, values, ends);
                best = bytes < fewestBytes ? values : best;
                fewestBytes = Math.min(bytes, fewestBytes);
            }
        }
        return best;
    }

    private boolean dictionaryPays() {
        long count = waiting.stream().mapToLong(cut -> cut.page().values()).sum();
        FlatVector distinct = dictionary.distinct();
        long withDictionary = format.plainBytes(distinct, 0, distinct.size())
                + count * PageBuffer.bitsFor(distinct.size()) / Byte.SIZE;
        return withDictionary
                < waiting.stream()
                        .mapToLong(cut -> cut.values()
                                .plainBytes(cut.page().firstValue(), cut.page().endValue()))
                        .sum();
    }

    private long compressedBytes(ColumnEntries entries, PageValues values, BitSet ends) throws IOException {
        long bytes = values.encoding() == ValueEncoding.DICTIONARY
                ? plan.compressor()
                        .compress(dictionaryPage(dictionary.distinct().size()))
                        .size()
                : 0;
        PageBuffer buffer = new PageBuffer();
        for (PageCutter.Page page : cut(entries, values, ends)) {
            buffer.clear();
            values.put(page.firstValue(), page.endValue(), buffer);
            bytes += plan.compressor().compress(buffer).size();
        }
        return bytes;
    }

    private PageBuffer dictionaryPage(int entries) {
        PageBuffer plain = new PageBuffer();
        format.putPlain(dictionary.distinct(), 0, entries, plain);
        return plain;
    }

    /** Adds the dictionary and the bloom filter to the store. */
    void finish() throws IOException {
        // Spark tests a dictionary for 0.0 bit by bit, and would skip a chunk that has only the other zero.
        if (dictionarySize >= 0
                && dictionary.distinct() instanceof DoubleVector doubles
                && dictionarySize == doubles.size()
                && Arrays.stream(doubles.values(), 0, dictionarySize).anyMatch(value -> value == 0)) {
            DoubleVector zero = new DoubleVector(1);
            zero.append(0.0);
            dictionarySize = Math.max(dictionarySize, dictionary.idOf(zero, 0) + 1);
        }
        if (dictionarySize >= 0) {
            int entries = dictionarySize;
            store.add(
                    dictionaryPage(entries),
                    (pages, plain) -> pages.writeDictionaryPage(new DictionaryPage(plain, entries, Encoding.PLAIN)));
        }
        if (bloom != null) {
            store.setBloomFilter(bloom.build());
        }
    }
}
