package dev.pqlab.reader.format.avro;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.CountedStream;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Iterators;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Optional;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.input.TeeInputStream;

/**
 * Cuts an Avro file into its header and blocks, from its start. Each claimed size is checked against what is left
 * before it is allocated.
 */
final class BlockReader {
    private final CountedInput input;
    private final InputStream in;
    private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
    private final BinaryDecoder numbers;
    private long pieceOffset;
    private long nextRow;

    /** A block's bytes run from its count to its marker; its records start at {@code dataStart} within them. */
    record Block(long offset, ByteView bytes, int dataStart, long firstRow, long rows) {}

    private BlockReader(CountedInput input, Ledger ledger) {
        this.input = input;
        in = new TeeInputStream(CountedStream.sequential(input, ledger), piece);
        numbers = DecoderFactory.get().directBinaryDecoder(in, null);
    }

    static byte[] header(CountedInput input, Ledger ledger) {
        return AvroDamage.reporting(input, "header", new BlockReader(input, ledger)::readHeader);
    }

    /** Blocks of no records, which would end the library's reading early, are left out. */
    static Iterator<Block> blocks(CountedInput input, boolean compressed, Ledger ledger) {
        BlockReader reader = new BlockReader(input, ledger);
        AvroDamage.reporting(input, "header", reader::readHeader);
        return Iterators.generate(() -> AvroDamage.reporting(input, "block", () -> reader.readBlock(compressed)));
    }

    private byte[] readHeader() throws IOException {
        if (!Arrays.equals(in.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
            throw new DamagedDataException(input.location(), "not an Avro file: it does not start with Obj");
        }
        for (long entries = numbers.readMapStart(); entries > 0; entries = numbers.mapNext()) {
            for (long keysAndValues = 2 * entries; keysAndValues > 0; keysAndValues--) {
                pass(numbers.readLong());
            }
        }
        pass(DataFileConstants.SYNC_SIZE);
        return takePiece();
    }

    private Optional<Block> readBlock(boolean compressed) throws IOException {
        while (pieceOffset < input.length()) {
            long offset = pieceOffset;
            long rows = numbers.readLong();
            long size = numbers.readLong();
            int dataStart = piece.size();
            pass(size);
            pass(DataFileConstants.SYNC_SIZE);
            byte[] bytes = takePiece();
            if (rows < 0 || rows > Integer.MAX_VALUE || (rows == 0 && size > 0 && !compressed)) {
                throw new MalformedException("it claims " + rows + " records");
            }
            if (rows > 0) {
                nextRow += rows;
                return Optional.of(
                        new Block(offset, new ByteView(bytes, 0, bytes.length), dataStart, nextRow - rows, rows));
            }
        }
        return Optional.empty();
    }

    private void pass(long bytes) throws IOException {
        if (bytes < 0 || bytes > Math.min(Integer.MAX_VALUE / 2, input.length() - pieceOffset - piece.size())) {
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
