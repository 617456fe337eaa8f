package dev.pqlab.reader.format.csv;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.scan.Iterators;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where records end, so that blocks of them can be parsed on different threads. As in the parser, a quote opens
 * only at the start of a field, and a line ends with LF, CRLF or CR.
 */
final class RecordSplitter {
    /** A longer record is almost surely a quote that was never closed. */
    static final int LONGEST_RECORD_BYTES = 16 << 20;

    static final int BLOCK_BYTES = 1 << 18;

    private final CsvText text;
    private final InputStream in;
    private final char delimiter;
    private ByteView pending = ByteView.allocate(0);
    private long offset;
    private long line;

    /** Whole records, and where in the text they start. */
    record Block(ByteView bytes, long offset, long firstLine) {}

    /** The stream is at the start of the dialect's data. */
    RecordSplitter(CsvText text, InputStream in, Dialect dialect) {
        this.text = text;
        this.in = in;
        delimiter = dialect.delimiter();
        offset = dialect.dataOffset();
        line = dialect.dataLine();
    }

    private Optional<Block> next() {
        while (true) {
            int size = Math.min(LONGEST_RECORD_BYTES, Math.max(BLOCK_BYTES, 2 * pending.length()));
            ByteView bytes = text.read(in, pending, size);
            int length = bytes.length();
            Ends ends = new Ends(bytes, delimiter, length < size, end -> {});
            pending = bytes.from(ends.lastEnd);
            if (length < size && ends.quoted) {
                throw new DamagedDataException(
                        text.place(line + ends.linesAtLastEnd), "a quote is opened and never closed");
            }
            if (ends.lastEnd > 0 || length == 0) {
                Block block = new Block(bytes.slice(0, ends.lastEnd), offset, line);
                offset += ends.lastEnd;
                line += ends.linesAtLastEnd;
                return length == 0 ? Optional.empty() : Optional.of(block);
            }
            if (length >= LONGEST_RECORD_BYTES) {
                throw new UnsupportedDataException(
                        text.place(line), "a record is longer than the limit of 16 MiB; is a quote left open?");
            }
        }
    }

    /** The blocks without the last few records that are not blank. To hold those, the last two blocks become one. */
    Iterator<Block> blocksWithout(int lastRecords) {
        Iterator<Block> blocks = Iterators.generate(this::next);
        if (lastRecords == 0) {
            return blocks;
        }
        long start = offset;
        Deque<Block> held = new ArrayDeque<>();
        return Iterators.generate(() -> {
            while (held.size() < 3 && blocks.hasNext()) {
                held.add(blocks.next());
            }
            Block first = held.poll();
            return first == null || held.size() == 2
                    ? Optional.ofNullable(first)
                    : Optional.of(trim(first, held.poll(), lastRecords, first.offset() == start));
        });
    }

    private Block trim(Block first, @Nullable Block last, int records, boolean wholeText) {
        ByteView joined = first.bytes().followedBy(last == null ? ByteView.allocate(0) : last.bytes());
        int[] ends = recordEnds(joined, delimiter, true);
        int end = joined.length();
        int left = records;
        for (int record = ends.length - 1; record >= 0 && left > 0; record--) {
            end = record == 0 ? 0 : ends[record - 1];
            IntStream units = IntStream.range(end, ends[record]).map(at -> joined.array()[at] & 0xFF);
            left -= units.anyMatch(unit -> unit > ' ' && unit != delimiter && unit != '"') ? 1 : 0;
        }
        if (left > 0 && !wholeText) {
            throw new BadRequestException(
                    "--skip-footer %d is beyond the %d rows looked at; cut the file instead, or test _row"
                            .formatted(records, records - left));
        }
        return new Block(joined.slice(0, end), first.offset(), first.firstLine());
    }

    /** The end of each whole record in some bytes, counted from their start. */
    static int[] recordEnds(ByteView bytes, char delimiter, boolean complete) {
        IntArrayList found = new IntArrayList();
        return new Ends(bytes, delimiter, complete, found::add).lastEnd == 0 ? new int[0] : found.toIntArray();
    }

    /** One pass over some bytes. If they are complete, a last record needs no line break. */
    private static final class Ends {
        private static final VarHandle LONGS =
                MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
        private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
        private int lastEnd;
        private long linesAtLastEnd;
        private boolean quoted;

        Ends(ByteView slice, char delimiter, boolean complete, IntConsumer found) {
            byte[] bytes = slice.array();
            int start = slice.start();
            int end = slice.end();
            long lines = 0;
            int closedAt = -2;
            for (int at = nextCandidate(bytes, start, end); at < end; at = nextCandidate(bytes, at + 1, end)) {
                if (bytes[at] == '"') {
                    closedAt = quoted ? at : closedAt;
                    quoted = !quoted && (at == start + lastEnd || bytes[at - 1] == delimiter || closedAt == at - 1);
                } else if (bytes[at] == '\n' || (bytes[at] == '\r' && at + 1 < end && bytes[at + 1] != '\n')) {
                    lines++;
                    if (!quoted) {
                        lastEnd = at + 1 - start;
                        linesAtLastEnd = lines;
                        found.accept(lastEnd);
                    }
                }
            }
            if (complete && !quoted && lastEnd < slice.length()) {
                lastEnd = slice.length();
                found.accept(lastEnd);
            }
        }
        /** The next quote or control character, looking at eight bytes at a time. */
        private static int nextCandidate(byte[] bytes, int from, int end) {
            for (int at = from; at < end; at += Long.BYTES) {
                long word = (long) LONGS.get(bytes, at);
                long quotes = word ^ (EACH_BYTE * '"');
                long hits = (((word - EACH_BYTE * ('\r' + 1)) & ~word) | ((quotes - EACH_BYTE) & ~quotes))
                        & (EACH_BYTE << 7);
                if (hits != 0) {
                    return at + (Long.numberOfTrailingZeros(hits) >>> 3);
                }
            }
            return end;
        }
    }
}
