package dev.pqlab.advisor.estimate;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.convention.FileMetadata;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.work.Workers;
import dev.pqlab.writer.EncodedChunks;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.ParquetOutput;
import dev.pqlab.writer.StoredForm;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;

/** Writes rows of a sample with the real writer, in blocks that end where they are told to. */
public final class SampleWriter {
    private static final int DEFAULT_PAGE_ROWS = 20_000;
    private static final int FEWEST_PAGE_ROWS = 64;
    private static final int GATHERED_ROWS = 1 << 14;
    private static final int GATHERED_BYTES = 1 << 20;

    private SampleWriter() {}

    /** Some rows in order, and whether they end a row group, or else a page, or neither. */
    public record Piece(Supplier<Batch> rows, boolean endsPage, boolean endsRowGroup) {}

    /** The pieces of some row groups. */
    static List<Piece> pieces(Arrangement arranged, Batch rows, List<Arrangement.RowGroup> groups) {
        List<Piece> pieces = new ArrayList<>();
        int gathered = rows.rowsIn(GATHERED_BYTES, GATHERED_ROWS);
        for (Arrangement.RowGroup group : groups) {
            int from = group.from();
            for (int end : group.leafEnds().toIntArray()) {
                for (int to : BlockZones.evenEnds(from, end, gathered)) {
                    int start = from;
                    pieces.add(new Piece(
                            () -> rows.select(arranged.rowsAt(start, to), to - start), to == end, to == group.to()));
                    from = to;
                }
            }
        }
        return pieces;
    }

    /** A layout whose pages are shrunk as a sample is. */
    private static Layout shrunk(Layout layout, int shrink) {
        return shrink == 1
                ? layout
                : layout.withPageRows(
                        Math.max(FEWEST_PAGE_ROWS, requireNonNullElse(layout.pageRows(), DEFAULT_PAGE_ROWS) / shrink));
    }

    /** Writes a whole file of a sample, and returns the bytes that each column takes. */
    static long[] write(
            StoredForm form,
            int shrink,
            List<SortKey> sortedBy,
            List<Piece> pieces,
            EncodedChunks earlier,
            OutputStream out,
            Workers workers) {
        try (out) {
            ParquetOutput file = new ParquetOutput(
                    form.schema(),
                    FileMetadata.ofWhole(form.schema(), form.metadata()),
                    shrunk(form.layout(), shrink),
                    form.sortKeys(sortedBy),
                    out,
                    workers);
            file.share(earlier);
            writeRowGroups(
                    file,
                    pieces.stream()
                            .map(piece -> new Piece(
                                    () -> form.rows(piece.rows().get()), piece.endsPage(), piece.endsRowGroup()))
                            .toList(),
                    workers);
            file.finish();
            return IntStream.range(0, form.schema().size())
                    .mapToLong(file::bytesOf)
                    .toArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same bytes, without making a file of them. */
    public static long[] measure(Schema schema, Layout layout, List<Piece> pieces, Workers workers) {
        ParquetOutput file = Uncheck.get(() -> new ParquetOutput(
                schema,
                FileMetadata.ofWhole(schema, Map.of()),
                layout,
                List.of(),
                OutputStream.nullOutputStream(),
                workers));
        writeRowGroups(file, pieces, workers);
        return IntStream.range(0, schema.size()).mapToLong(file::bytesOf).toArray();
    }

    private static void writeRowGroups(ParquetOutput file, List<Piece> pieces, Workers workers) {
        Iterator<Batch> batches = workers.map(
                pieces.iterator(), 8 * workers.threads(), piece -> piece.rows().get());
        for (Piece piece : pieces) {
            file.accept(batches.next());
            if (piece.endsRowGroup()) {
                file.endRowGroup();
            } else if (piece.endsPage()) {
                file.endPage();
            }
        }
    }
}
