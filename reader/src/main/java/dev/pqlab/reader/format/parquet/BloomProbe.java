package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.schema.Value;
import dev.pqlab.reader.decode.StoredType;
import dev.pqlab.reader.decode.ValueFormat;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Purpose;
import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.util.Optional;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.Binary;

/** A chunk's bloom filter, asked about values in every form that a writer could have hashed them in. */
record BloomProbe(BlockSplitBloomFilter filter, StoredType stored) {
    /** Enough for the header, when the footer does not give the filter's length. */
    private static final int HEADER_BYTES = 64;

    /** Whether a chunk has a filter, of a type whose values have a known stored form. */
    static boolean exists(ChunkMetadata chunk) {
        StoredType stored = chunk.leaf().stored();
        return chunk.bloomFilterOffset().isPresent()
                && switch (stored.format()) {
                    case BOOLEAN, INT96, FLOAT16 -> false;
                    case DECIMAL_BYTES -> stored.width() != StoredType.VARIABLE;
                    default -> true;
                };
    }

    /** Empty if the filter is of a kind that this does not know. */
    static Optional<BloomProbe> read(ChunkMetadata chunk, CountedInput input, Ledger ledger) {
        long offset = chunk.bloomFilterOffset().orElseThrow();
        long length = chunk.stored().isSetBloom_filter_length()
                ? chunk.stored().getBloom_filter_length()
                : Math.min(HEADER_BYTES, input.length() - offset);
        ByteView start = input.fetch(chunk.part(offset, offset + length, Purpose.BLOOM), ledger);
        ByteArrayInputStream in = start.stream();
        BloomFilterHeader header = Thrift.read("bloom filter", in, Util::readBloomFilterHeader);
        if (!header.getAlgorithm().isSetBLOCK()
                || !header.getHash().isSetXXHASH()
                || !header.getCompression().isSetUNCOMPRESSED()) {
            return Optional.empty();
        }
        int size = header.getNumBytes();
        int missing = size - in.available();
        if (size <= 0
                || size % BlockSplitBloomFilter.LOWER_BOUND_BYTES != 0
                || (chunk.stored().isSetBloom_filter_length() && missing != 0)) {
            throw new MalformedException("the bloom filter claims an impossible " + size + " bytes");
        }
        ByteView rest = missing > 0
                ? input.fetch(chunk.part(offset + length, offset + length + missing, Purpose.BLOOM), ledger)
                : ByteView.allocate(0);
        byte[] bits = new byte[size];
        int held = in.readNBytes(bits, 0, size);
        rest.buffer().get(bits, held, size - held);
        return Optional.of(
                new BloomProbe(new BlockSplitBloomFilter(bits), chunk.leaf().stored()));
    }

    boolean mayHold(Value value) {
        if (value instanceof Value.Bytes bytes) {
            return has(bytes.bytes());
        }
        if (value instanceof Value.Real real) {
            // NaN has many bit patterns, and zero has two.
            return Double.isNaN(real.number()) || has(real.number()) || (real.number() == 0 && has(-real.number()));
        }
        if (stored.rebase() != null && stored.rebase().mayMove(value)) {
            return true;
        }
        BigInteger units = ((Value.Exact) value).units();
        if (stored.format() != ValueFormat.DECIMAL_BYTES) {
            return filter.findHash(
                    stored.width() == Integer.BYTES ? filter.hash(units.intValue()) : filter.hash(units.longValue()));
        }
        byte[] bytes = new byte[stored.width()];
        for (int index = 0; index < bytes.length; index++) {
            bytes[bytes.length - 1 - index] =
                    units.shiftRight(Byte.SIZE * index).byteValue();
        }
        return has(bytes);
    }

    private boolean has(double number) {
        return filter.findHash(
                stored.format() == ValueFormat.FLOAT ? filter.hash((float) number) : filter.hash(number));
    }

    private boolean has(byte[] bytes) {
        return filter.findHash(filter.hash(Binary.fromConstantByteArray(bytes)));
    }
}
