package dev.pqlab.core.vector;

import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.schema.Value;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A nested value as bytes, so that it moves as any text does. It is each leaf's entries in turn. An entry is a
 * repetition level, a definition level and, if the leaf is defined, a value. Every leaf has at least one entry, and
 * only its first has repetition level 0.
 */
public final class NestedEncoding {
    /** Levels take one byte each. */
    public static final int DEEPEST_NESTING = 100;

    private ByteBuffer bytes = ByteBuffer.allocate(256);

    /** The entries of one leaf; those that are not defined have a null value. */
    public record Entries(IntList repetitions, IntList definitions, FlatVector values) {
        /** Adds the entry of a value that is null as a whole. */
        public void addAbsent() {
            repetitions.add(0);
            definitions.add(0);
            values.appendNull();
        }
    }

    /** Adds an entry that has no value. */
    public void add(int repetition, int definition) {
        reserve(2).put((byte) repetition).put((byte) definition);
    }

    public void add(int repetition, int definition, FlatVector values, int row) {
        add(repetition, definition);
        if (values instanceof DoubleVector doubles) {
            reserve(Double.BYTES).putDouble(doubles.values()[row]);
        } else if (values instanceof BytesVector texts) {
            reserve(Integer.BYTES).putInt(texts.length(row));
            addEntries(texts, row);
        } else {
            byte[] digits = ((LongVector) values).big(row).toByteArray();
            reserve(Integer.BYTES + digits.length).putInt(digits.length).put(digits);
        }
    }

    /** Adds entries that were built before. */
    public void addEntries(BytesVector built, int row) {
        reserve(built.length(row)).put(built.data(), built.start(row), built.length(row));
    }

    /** Adds the entries of another, which starts again. */
    void takeFrom(NestedEncoding other) {
        reserve(other.bytes.position()).put(other.bytes.flip());
        other.bytes.clear();
    }

    /** Appends what has been added as one row, and starts again. */
    public void moveTo(BytesVector out) {
        out.append(bytes.array(), 0, bytes.position());
        bytes.clear();
    }

    private ByteBuffer reserve(int count) {
        if (bytes.remaining() < count) {
            bytes = ByteBuffer.allocate(FlatVector.grown(bytes.capacity(), (long) bytes.position() + count))
                    .put(bytes.flip());
        }
        return bytes;
    }

    /** The definition level of the first entry of a row. */
    public static int firstDefinition(BytesVector built, int row) {
        return built.data()[built.start(row) + 1];
    }

    public static List<Entries> emptyEntries(List<Shape.Leaf> leaves) {
        return leaves.stream()
                .map(leaf -> new Entries(new IntArrayList(), new IntArrayList(), FlatVector.of(leaf.type(), 1)))
                .toList();
    }

    /** Adds to each leaf's entries those of a row that is not null, and returns them. */
    public static List<Entries> read(List<Shape.Leaf> leaves, BytesVector built, int row, List<Entries> all) {
        ByteBuffer in = ByteBuffer.wrap(built.data(), built.start(row), built.length(row));
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            Entries entries = all.get(leaf);
            do {
                entries.repetitions().add(in.get());
                int definition = in.get();
                entries.definitions().add(definition);
                readValue(in, definition == leaves.get(leaf).defined(), entries.values());
            } while (in.hasRemaining() && in.get(in.position()) != 0);
        }
        return all;
    }

    private static void readValue(ByteBuffer in, boolean defined, FlatVector out) {
        if (!defined) {
            out.appendNull();
        } else if (out instanceof DoubleVector doubles) {
            doubles.append(in.getDouble());
        } else {
            byte[] value = new byte[in.getInt()];
            in.get(value);
            out.append(out instanceof BytesVector ? new Value.Bytes(value) : new Value.Exact(new BigInteger(value)));
        }
    }
}
