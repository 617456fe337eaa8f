package dev.pqlab.reader.format.avro;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.convention.SparkCalendar;
import dev.pqlab.core.convention.TableMetadata;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.format.RecordFile;
import dev.pqlab.reader.format.avro.BlockReader.Block;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.RowCollector;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** An Avro container file. Its blocks are checked and decompressed by the library on any thread. */
public final class AvroTable extends RecordFile {
    private static final Set<String> CODECS = Set.of("null", "deflate", "snappy", "zstandard", "bzip2");
    private static final int MORSEL_BYTES = 1 << 19;

    private final byte[] header;
    private final String codec;
    private final AvroColumns columns;
    private final Map<String, String> metadata = new TreeMap<>();

    public AvroTable(CountedInput input, Ledger ledger) {
        super(input);
        header = BlockReader.header(input, ledger.setup("read_schema"));
        try (DataFileStream<Object> file = AvroDamage.reporting(input(), "header", () -> open(List.of()))) {
            codec = requireNonNullElse(file.getMetaString(DataFileConstants.CODEC), DataFileConstants.NULL_CODEC);
            if (file.getSchema().getType() != org.apache.avro.Schema.Type.RECORD
                    || file.getSchema().getFields().isEmpty()) {
                throw new UnsupportedDataException(input.location(), "the Avro file does not hold records with fields");
            }

            file.getMetaKeys().stream()
                    .filter(key -> !DataFileWriter.isReservedMeta(key))
                    .forEach(key -> metadata.put(key, file.getMetaString(key)));
            metadata.put(TableMetadata.AVRO, file.getMetaString(DataFileConstants.SCHEMA));
            columns = new AvroColumns(file.getSchema(), SparkCalendar.of(metadata));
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
        long rows = 0;
        for (Iterator<Block> blocks = blocks(ledger); blocks.hasNext(); ) {
            rows += blocks.next().rows();
        }
        return rows;
    }

    private Iterator<Block> blocks(Ledger ledger) {
        return BlockReader.blocks(input(), !isAddressable(), ledger);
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
        Iterator<Block> blocks = blocks(ledger);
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
        AvroDamage.reporting(input(), "block", () -> {
            try (DataFileStream<Object> file = open(blocks)) {
                for (Block block : blocks) {
                    if (!file.hasNext()) {
                        throw new EOFException();
                    }
                    ByteBuffer data = file.nextBlock();
                    parse(
                            new ByteView(data.array(), data.arrayOffset() + data.position(), data.remaining()),
                            block.firstRow(),
                            block.rows(),
                            out);
                }
            }
            return true;
        });
    }

    private void parse(ByteView data, long firstRow, long rows, RowCollector out) throws IOException {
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
        blocks(ledger)
                .forEachRemaining(
                        block -> spans.addAll(AvroDamage.reporting(input(), "block", () -> locate(wanted, block))));
        return spans;
    }

    private List<Span> locate(List<Segment> wanted, Block block) throws IOException {
        ByteArrayInputStream data = block.bytes().from(block.dataStart()).stream();
        BinaryDecoder in = DecoderFactory.get().directBinaryDecoder(data, null);
        int length = block.bytes().length();
        AvroColumns.RecordDecoder decoder = columns.new RecordDecoder(source -> null, length);
        List<Span> spans = new ArrayList<>();
        long row = block.firstRow();
        for (Segment rows : Segment.within(wanted, block.firstRow(), block.firstRow() + block.rows())) {
            for (; row < rows.from(); row++) {
                decoder.decode(in);
            }
            int before = data.available();
            for (; row < rows.to(); row++) {
                decoder.decode(in);
            }
            spans.add(new Span(block.offset() + length - before, before - data.available(), rows.from(), rows.rows()));
        }
        return spans;
    }

    @Override
    protected Records records(Span span, ByteView bytes) {
        return out -> AvroDamage.reporting(input(), "record", () -> {
            parse(bytes, span.firstRow(), span.rows(), out);
            return true;
        });
    }

    @Override
    public boolean countsRowsByReading() {
        return true;
    }
}
