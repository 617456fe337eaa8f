package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.RowBatch;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/** Decodes one flat column chunk, and checks against its values all that a reader would take on trust. */
final class ChunkAudit {
    private final Chunk chunk;
    private final CountedInput input;
    private final Consumer<String> problems;
    private final ColumnType type;
    private long nulls;
    private long nans;
    private boolean bloomFailed;

    private ChunkAudit(Chunk chunk, CountedInput input, Consumer<String> problems) {
        this.chunk = chunk;
        this.input = input;
        this.problems = problem -> problems.accept(chunk.metadata().place() + problem);
        type = chunk.leaf().stored().type();
    }

    /** The chunk must have been fetched whole. */
    static void run(Chunk chunk, CountedInput input, Consumer<String> problems) {
        chunk.metadata().locating(new ChunkAudit(chunk, input, problems)::audit);
    }

    private boolean audit() {
        ChunkMetadata metadata = chunk.metadata();
        PageDirectory pages = requireNonNull(chunk.directory());
        Optional<ByteView> indexBytes = metadata.columnIndex().map(part -> input.fetch(part, new Ledger()));
        Optional<ColumnIndex> index =
                indexBytes.map(bytes -> Thrift.read("column index", bytes.stream(), Util::readColumnIndex));
        List<Zone> pageZones = indexBytes
                .map(bytes -> ChunkZones.ofPages(metadata, bytes, pages))
                .orElse(List.of());
        Optional<BloomProbe> bloom =
                BloomProbe.exists(metadata) ? BloomProbe.read(metadata, input, new Ledger()) : Optional.empty();
        LeafCursor cursor = new LeafCursor(chunk, ParquetColumns.Source.of(chunk.leaf()), false);
        FlatVector extremes = FlatVector.of(type, 0);
        for (int page = 0; page < pages.size(); page++) {
            long nullsBefore = nulls;
            long nansBefore = nans;
            FlatVector pageExtremes = FlatVector.of(type, 0);
            for (long row = pages.firstRow(page); row < pages.firstRow(page + 1); row += Batch.ROWS) {
                observe(
                        cursor.read(new RowBatch(row, (int) Math.min(Batch.ROWS, pages.firstRow(page + 1) - row), 0))
                                .flat(),
                        bloom,
                        pageExtremes);
            }
            extremes.append(pageExtremes, 0, pageExtremes.size());
            if (index.isPresent()) {
                String subject = ", page " + page + ": the page index";
                check(subject, pageZones.get(page), pageExtremes, nans - nansBefore);
                checkNulls(
                        subject,
                        index.get().getNull_countsSize() == pages.size()
                                ? index.get().getNull_counts().get(page)
                                : -1,
                        nulls - nullsBefore);
            }
        }
        ChunkZones.ofChunk(metadata).ifPresent(zone -> check(": the footer", zone, extremes, nans));
        Statistics statistics = metadata.stored().getStatistics();
        checkNulls(
                ": the footer",
                statistics != null && statistics.isSetNull_count() ? statistics.getNull_count() : -1,
                nulls);
        indexBytes.ifPresent(bytes -> PageIndex.read(
                metadata,
                bytes,
                input.fetch(metadata.offsetIndex().orElseThrow(), new Ledger()),
                fault -> problems.accept(": the page index " + fault)));
        checkPages(pages);
        return true;
    }

    /** Counts nulls and NaNs, and appends the least and greatest of the other values. */
    private void observe(FlatVector values, Optional<BloomProbe> bloom, FlatVector extremes) {
        int least = -1;
        int greatest = -1;
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                nulls++;
            } else if (values instanceof DoubleVector doubles && Double.isNaN(doubles.values()[row])) {
                nans++;
            } else {
                least = least < 0 || values.compare(row, values, least) < 0 ? row : least;
                greatest = greatest < 0 || values.compare(row, values, greatest) > 0 ? row : greatest;
                if (!bloomFailed && bloom.isPresent() && !bloom.get().mayHold(requireNonNull(values.get(row)))) {
                    bloomFailed = true;
                    problems.accept(": the bloom filter lacks the value " + ValueText.of(type, values, row));
                }
            }
        }
        if (least >= 0) {
            extremes.gather(values, new int[] {least, greatest}, 2);
        }
    }

    private void check(String subject, Zone zone, FlatVector extremes, long nansFound) {
        IntStream.range(0, extremes.size())
                .mapToObj(row -> requireNonNull(extremes.get(row)))
                .filter(value -> !zone.mayHaveValues()
                        || (zone.min() != null && value.compareTo(zone.min()) < 0)
                        || (zone.max() != null && value.compareTo(zone.max()) > 0))
                .findFirst()
                .ifPresent(value -> problems.accept("%s gives %s, but it holds %s"
                        .formatted(
                                subject,
                                zone.mayHaveValues()
                                        ? "min " + ValueText.of(type, zone.min()) + " and max "
                                                + ValueText.of(type, zone.max())
                                        : "only nulls",
                                ValueText.of(type, value))));
        if (nansFound > 0 && !zone.mayHaveNaN()) {
            problems.accept(subject + " gives no NaN, but it holds " + nansFound);
        }
    }

    /** A negative claim is none. Scans do not trust the counts of fields within structs, on which writers disagree. */
    private void checkNulls(String subject, long claimed, long found) {
        if (claimed >= 0 && claimed != found && !chunk.leaf().isWithinGroup()) {
            problems.accept("%s gives %d nulls, but it holds %d".formatted(subject, claimed, found));
        }
    }

    private void checkPages(PageDirectory pages) {
        if (chunk.metadata().dataPages().orElse(pages.size()) != pages.size()) {
            problems.accept(": the footer gives " + chunk.metadata().dataPages().getAsLong() + " pages, but there are "
                    + pages.size());
        }
        if (chunk.pages().isWhollyDictionaryEncoded()
                && IntStream.range(0, pages.size())
                        .anyMatch(page ->
                                !PageReader.isDictionary(chunk.page(page).encoding()))) {
            problems.accept(": the footer says that every page uses the dictionary, but one does not");
        }
    }
}
