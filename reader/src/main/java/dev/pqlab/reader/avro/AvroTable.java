package dev.pqlab.reader.avro;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.CountedStream;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.input.Slice;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.rows.RowTable;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.RowCollector;
import dev.pqlab.reader.scan.Segment;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.input.TeeInputStream;

/** An Avro container file. Blocks are cut apart here, and checked and decompressed by the library on any thread. */
public final class AvroTable extends RowTable {
    private static final Set<String> CODECS = Set.of("null", "deflate", "snappy", "zstandard", "bzip2");
    private static final int MORSEL_BYTES = 1 << 19;

    private final byte[] header;
    private final String codec;
    private final AvroColumns columns;
    private final Map<String, String> metadata = new TreeMap<>();

    /** A block's bytes run from its count to its marker; its records start at {@code dataStart} within them. */
    private record Block(long offset, Slice bytes, int dataStart, long firstRow, long rows) {}

    public AvroTable(CountedInput input, Ledger ledger) {
        super(input);
        header = decoding("header", () -> new Walker(ledger.setup("read_schema")).header());
        try (DataFileStream<Object> file = decoding("header", () -> open(List.of()))) {
            codec = Objects.requireNonNullElse(
                    file.getMetaString(DataFileConstants.CODEC), DataFileConstants.NULL_CODEC);
            if (file.getSchema().getType() != org.apache.avro.Schema.Type.RECORD
                    || file.getSchema().getFields().isEmpty()) {
                throw new UnsupportedDataException(input.location(), "the Avro file does not hold records with fields");
            }
            columns = new AvroColumns(file.getSchema());
            file.getMetaKeys().stream()
                    .filter(key -> !DataFileWriter.isReservedMeta(key))
                    .forEach(key -> metadata.put(key, file.getMetaString(key)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private DataFileStream<Object> open(List<Block> blocks) throws IOException {
        List<InputStream> parts = new ArrayList<>(List.of(new ByteArrayInputStream(header)));
        blocks.forEach(block -> parts.add(block.bytes().stream()));
        return new DataFileStream<>(
                new SequenceInputStream(Collections.enumeration(parts)), new GenericDatumReader<>());
    }

    @FunctionalInterface
    private interface Decoding<T> {
        T run() throws IOException;
    }

    private <T> T decoding(String what, Decoding<T> work) {
        try {
            return work.run();
        } catch (EOFException e) {
            throw new DamagedDataException(
                    input().location(), "the Avro file is truncated or damaged: its " + what + " ends too soon", e);
        } catch (IOException
                | MalformedException
                | AvroRuntimeException
                | IndexOutOfBoundsException
                | UnsupportedOperationException
                | IllegalArgumentException
                | NullPointerException e) {
            throw new DamagedDataException(
                    input().location(), "the Avro " + what + " is damaged (" + e.getMessage() + ")", e);
        }
    }

    @Override
    public Schema schema() {
        return columns.schema();
    }

    @Override
    public Map<String, String> metadata() {
        return metadata;
    }

    @Override
    public long rows(Ledger ledger) {
        Walker walker = new Walker(ledger);
        walker.blocks().forEachRemaining(unused -> {});
        return walker.nextRow;
    }

    @Override
    protected void requireReadable(int source) {
        if (!columns.isSupported(source)) {
            throw new UnsupportedDataException(
                    input().location() + ", column " + schema().column(source).name(),
                    "unions of several types and recursive records are not supported");
        }
    }

    @Override
    protected Iterator<Records> readAll(Ledger ledger) {
        if (!CODECS.contains(codec)) {
            throw new UnsupportedDataException(input().location(), "the Avro codec " + codec + " is not supported");
        }
        Iterator<Block> blocks = new Walker(ledger).blocks();
        return Iterators.generate(() -> {
            List<Block> group = new ArrayList<>();
            for (long bytes = 0;
                    bytes < MORSEL_BYTES && blocks.hasNext();
                    bytes += group.get(group.size() - 1).bytes().length()) {
                group.add(blocks.next());
            }
            return group.isEmpty() ? Optional.empty() : Optional.of(out -> parse(group, out));
        });
    }

    private void parse(List<Block> blocks, RowCollector out) {
        decoding("block", () -> {
            try (DataFileStream<Object> file = open(blocks)) {
                for (Block block : blocks) {
                    if (!file.hasNext()) {
                        throw new EOFException();
                    }
                    ByteBuffer data = file.nextBlock();
                    parse(
                            new Slice(data.array(), data.arrayOffset() + data.position(), data.remaining()),
                            block.firstRow(),
                            block.rows(),
                            out);
                }
            }
            return true;
        });
    }

    private void parse(Slice data, long firstRow, long rows, RowCollector out) throws IOException {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(data.array(), data.start(), data.length(), null);
        AvroColumns.RecordDecoder decoder = columns.new RecordDecoder(out::field, data.length());
        out.moveTo(firstRow);
        for (long row = 0; row < rows; row++) {
            decoder.decode(in);
            out.endRow();
        }
        if (!in.isEnd()) {
            throw new MalformedException("it holds more than the " + rows + " records that it claims");
        }
    }

    @Override
    protected boolean isAddressable() {
        return codec.equals(DataFileConstants.NULL_CODEC);
    }

    @Override
    protected List<Span> locate(List<Segment> wanted, Ledger ledger) {
        List<Span> spans = new ArrayList<>();
        new Walker(ledger)
                .blocks()
                .forEachRemaining(block -> decoding("block", () -> {
                    ByteArrayInputStream data = block.bytes().from(block.dataStart()).stream();
                    BinaryDecoder in = DecoderFactory.get().directBinaryDecoder(data, null);
                    AvroColumns.RecordDecoder decoder = columns
                    .new RecordDecoder(source -> null, block.bytes().length());
                    long row = block.firstRow();
                    for (Segment rows : Segment.within(wanted, block.firstRow(), block.firstRow() + block.rows())) {
                        for (; row < rows.from(); row++) {
                            decoder.decode(in);
                        }
                        int before = data.available();
                        for (; row < rows.to(); row++) {
                            decoder.decode(in);
                        }
                        spans.add(new Span(
                                block.offset() + block.bytes().length() - before,
                                before - data.available(),
                                rows.from(),
                                rows.rows()));
                    }
                    return true;
                }));
        return spans;
    }

    @Override
    protected Records records(Span span, Slice bytes) {
        return out -> decoding("record", () -> {
            parse(bytes, span.firstRow(), span.rows(), out);
            return true;
        });
    }

    /** Reads the file from its start, checking each claimed size against what is left before allocating it. */
    private final class Walker {
        private final InputStream in;
        private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
        private final BinaryDecoder numbers;
        private long pieceOffset;
        private long nextRow;

        Walker(Ledger ledger) {
            in = new TeeInputStream(CountedStream.sequential(input(), ledger), piece);
            numbers = DecoderFactory.get().directBinaryDecoder(in, null);
        }

        byte[] header() throws IOException {
            if (!Arrays.equals(in.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
                throw new DamagedDataException(input().location(), "not an Avro file: it does not start with Obj");
            }
            for (long entries = numbers.readMapStart(); entries > 0; entries = numbers.mapNext()) {
                for (long keysAndValues = 2 * entries; keysAndValues > 0; keysAndValues--) {
                    pass(numbers.readLong());
                }
            }
            pass(DataFileConstants.SYNC_SIZE);
            return takePiece();
        }

        /** Blocks of no records, which would end the library's reading early, are left out. */
        Iterator<Block> blocks() {
            decoding("header", this::header);
            return Iterators.generate(() -> decoding("block", () -> {
                while (pieceOffset < input().length()) {
                    long offset = pieceOffset;
                    long rows = numbers.readLong();
                    long size = numbers.readLong();
                    int dataStart = piece.size();
                    pass(size);
                    pass(DataFileConstants.SYNC_SIZE);
                    byte[] bytes = takePiece();
                    if (rows < 0 || rows > Integer.MAX_VALUE || (rows == 0 && size > 0 && isAddressable())) {
                        throw new MalformedException("it claims " + rows + " records");
                    }
                    if (rows > 0) {
                        nextRow += rows;
                        return Optional.of(
                                new Block(offset, new Slice(bytes, 0, bytes.length), dataStart, nextRow - rows, rows));
                    }
                }
                return Optional.empty();
            }));
        }

        private void pass(long bytes) throws IOException {
            if (bytes < 0 || bytes > Math.min(Integer.MAX_VALUE / 2, input().length() - pieceOffset - piece.size())) {
                throw new EOFException();
            }
            in.readNBytes((int) bytes);
        }

        private byte[] takePiece() {
            byte[] bytes = piece.toByteArray();
            piece.reset();
            pieceOffset += bytes.length;
            return bytes;
        }
    }
}
