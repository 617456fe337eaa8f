package dev.pqlab.core.vector;

import dev.pqlab.core.schema.Shape;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * A nested value as bytes, so that it moves as any text does. Equal values have equal bytes.
 *
 * <p>Each leaf follows in turn: its number of entries, their levels, and then the values of the defined ones. Every leaf has at least
 * one entry, and only its first has repetition level 0. Levels that are all alike are given once. Numbers share one width, which
 * depends on their values and not on their type.
 */
public final class NestedEncoding {
    /** Levels take one byte each. */
    public static final int DEEPEST_NESTING = 100;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** A count from this on follows in four more bytes. */
    private static final int LARGE_COUNT = 0xFF;

    private static final int LONGEST_COUNT = 1 + Integer.BYTES;

    /** In place of a repetition level: the levels of each entry follow. */
    private static final byte MIXED = -1;

    private static final int FEWEST_TO_FILL = 16;

    private byte[] bytes = new byte[256];
    private int size;

    /** The entries of one leaf, and the values of those that are defined. */
    public record Entries(IntArrayList repetitions, IntArrayList definitions, FlatVector values) {
        public void add(int repetition, int definition) {
            repetitions.add(repetition);
            definitions.add(definition);
        }

        /** A copy with room for so many times as much. */
        public Entries withRoom(double times) {
            int entries = (int) (times * definitions.size());
            Entries larger = new Entries(
                    new IntArrayList(entries), new IntArrayList(entries), values.empty((int) (times * values.size())));
            if (larger.values instanceof BytesVector texts) {
                texts.reserve(0, (long) (times * (double) values.usedBytes()));
            }
            larger.repetitions.addAll(repetitions);
            larger.definitions.addAll(definitions);
            larger.values.append(values, 0, values.size());
            return larger;
        }

        public void clear() {
            repetitions.clear();
            definitions.clear();
            values.clear();
        }
    }

    public static List<Entries> emptyEntries(List<Shape.Leaf> leaves) {
        return leaves.stream()
                .map(leaf -> new Entries(new IntArrayList(), new IntArrayList(), FlatVector.of(leaf.type(), 1)))
                .toList();
    }

    /** Adds the next leaf of a row. */
    public void add(Entries leaf) {
        add(leaf, 0, leaf.definitions.size(), 0, leaf.values.size());
    }

    /** Adds the next leaf of a row, which is some of the given entries and some of their values. */
    public void add(Entries leaf, int from, int to, int firstValue, int endValue) {
        addLevels(leaf.repetitions.elements(), leaf.definitions.elements(), from, to);
        if (firstValue == endValue) {
            return;
        }
        if (leaf.values instanceof BytesVector texts) {
            int length = texts.offset(endValue) - texts.offset(firstValue);
            reserve(length);
            System.arraycopy(texts.data(), texts.offset(firstValue), bytes, size, length);
            size += length;
        } else if (leaf.values instanceof DoubleVector doubles) {
            addDoubles(doubles.values(), firstValue, endValue);
        } else {
            addExact((LongVector) leaf.values, firstValue, endValue);
        }
    }

    private void addLevels(int[] repetitions, int[] definitions, int from, int to) {
        reserve(LONGEST_COUNT + 1 + 2L * (to - from));
        addCount(to - from);
        int repetition = repetitions[to - 1];
        int definition = definitions[from];
        int differences = 0;
        for (int entry = from + 1; entry < to; entry++) {
            differences |= (repetitions[entry] ^ repetition) | (definitions[entry] ^ definition);
        }
        byte[] out = bytes;
        int at = size;
        if (differences == 0) {
            out[at++] = (byte) repetition;
            out[at++] = (byte) definition;
        } else {
            out[at++] = MIXED;
            for (int entry = from; entry < to; entry++) {
                out[at++] = (byte) repetitions[entry];
                out[at++] = (byte) definitions[entry];
            }
        }
        size = at;
    }

    private void addCount(int count) {
        bytes[size++] = (byte) Math.min(count, LARGE_COUNT);
        if (count >= LARGE_COUNT) {
            INTS.set(bytes, size, count);
            size += Integer.BYTES;
        }
    }

    /** Says how wide some values are, and returns where they go. */
    private int addRoom(int width, int count) {
        reserve(LONGEST_COUNT + (long) width * count);
        addCount(width);
        size += width * count;
        return size - width * count;
    }

    private void addDoubles(double[] values, int from, int to) {
        long lost = 0;
        for (int row = from; row < to; row++) {
            lost |= Double.doubleToRawLongBits(values[row]) ^ Double.doubleToRawLongBits((float) values[row]);
        }
        int start = addRoom(lost == 0 ? Float.BYTES : Double.BYTES, to - from);
        byte[] out = bytes;
        if (lost == 0) {
            for (int i = 0; i < to - from; i++) {
                INTS.set(out, start + i * Float.BYTES, Float.floatToRawIntBits((float) values[from + i]));
            }
        } else {
            for (int i = 0; i < to - from; i++) {
                LONGS.set(out, start + i * Double.BYTES, Double.doubleToRawLongBits(values[from + i]));
            }
        }
    }

    private void addExact(LongVector numbers, int from, int to) {
        long[] values = numbers.values();
        long lost = 0;
        for (int row = from; row < to; row++) {
            lost |= values[row] ^ (int) values[row];
        }
        int width = lost == 0 ? Integer.BYTES : Long.BYTES;
        for (int row = from; numbers.hasWide() && row < to; row++) {
            width = numbers.isWide(row) ? Math.max(width, numbers.byteLength(row)) : width;
        }
        int at = addRoom(width, to - from);
        for (int row = from; row < to; row++, at += width) {
            switch (width) {
                case Integer.BYTES -> INTS.set(bytes, at, (int) values[row]);
                case Long.BYTES -> LONGS.set(bytes, at, values[row]);
                default -> numbers.putBytes(row, bytes, at, width);
            }
        }
    }

    /** Appends what has been added as one row, and starts again. */
    public void moveTo(BytesVector out) {
        out.append(bytes, 0, size);
        size = 0;
    }

    private void reserve(long count) {
        if (bytes.length - size < count) {
            bytes = Arrays.copyOf(bytes, FlatVector.grown(bytes.length, size + count));
        }
    }

    /** Adds to each leaf's entries those of a row that is not null, and returns them. */
    public static List<Entries> read(List<Shape.Leaf> leaves, BytesVector built, int row, List<Entries> all) {
        byte[] in = built.data();
        int at = built.start(row);
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            Entries entries = all.get(leaf);
            int count = countAt(in, at);
            at += lengthOf(count);
            int values = readLevels(in, at, count, leaves.get(leaf).defined(), entries);
            at += in[at] == MIXED ? 1 + 2 * count : 2;
            if (values > 0) {
                at = entries.values instanceof BytesVector texts
                        ? texts.appendPlain(in, at, built.end(row), values)
                        : readNumbers(in, at, values, entries.values);
            }
        }
        return all;
    }

    private static int countAt(byte[] in, int at) {
        return in[at] == (byte) LARGE_COUNT ? (int) INTS.get(in, at + 1) : Byte.toUnsignedInt(in[at]);
    }

    private static int lengthOf(int count) {
        return count < LARGE_COUNT ? 1 : LONGEST_COUNT;
    }

    /** Returns how many of the entries are defined. */
    private static int readLevels(byte[] in, int at, int count, int defined, Entries entries) {
        if (count < FEWEST_TO_FILL && in[at] != MIXED) {
            for (int i = 0; i < count; i++) {
                entries.add(i == 0 ? 0 : in[at], in[at + 1]);
            }
            return in[at + 1] == defined ? count : 0;
        }
        int first = entries.definitions.size();
        int[] repetitions = extended(entries.repetitions, count);
        int[] definitions = extended(entries.definitions, count);
        if (in[at] != MIXED) {
            Arrays.fill(repetitions, first + 1, first + count, in[at]);
            Arrays.fill(definitions, first, first + count, in[at + 1]);
            return in[at + 1] == defined ? count : 0;
        }
        int values = 0;
        for (int i = 0; i < count; i++) {
            repetitions[first + i] = in[at + 1 + 2 * i];
            definitions[first + i] = in[at + 2 + 2 * i];
            values += definitions[first + i] == defined ? 1 : 0;
        }
        return values;
    }

    /** How many of some entries are at the definition level of a value. None is above it. */
    public static int valuesAmong(int[] definitions, int from, int to, int defined) {
        int absent = 0;
        for (int entry = from; entry < to; entry++) {
            absent += (definitions[entry] - defined) >>> 31;
        }
        return to - from - absent;
    }

    /** Adds zeros to some levels, and returns their live array. */
    public static int[] extended(IntArrayList levels, int count) {
        if (levels.elements().length - levels.size() < count) {
            levels.ensureCapacity(FlatVector.grown(2 * levels.size(), (long) levels.size() + count));
        }
        levels.size(levels.size() + count);
        return levels.elements();
    }

    /** Returns where they end. */
    private static int readNumbers(byte[] in, int at, int count, FlatVector out) {
        int width = countAt(in, at);
        int start = at + lengthOf(width);
        if (out instanceof DoubleVector doubles) {
            int first = doubles.extend(count);
            double[] values = doubles.values();
            for (int i = 0; i < count; i++) {
                values[first + i] = width == Float.BYTES
                        ? Float.intBitsToFloat((int) INTS.get(in, start + i * Float.BYTES))
                        : Double.longBitsToDouble((long) LONGS.get(in, start + i * Double.BYTES));
            }
        } else if (width <= Long.BYTES) {
            int first = ((LongVector) out).extend(count);
            long[] values = ((LongVector) out).values();
            for (int i = 0; i < count; i++) {
                values[first + i] = width == Integer.BYTES
                        ? (int) INTS.get(in, start + i * Integer.BYTES)
                        : (long) LONGS.get(in, start + i * Long.BYTES);
            }
        } else {
            for (int i = 0; i < count; i++) {
                ((LongVector) out).appendBytes(in, start + i * width, width);
            }
        }
        return start + count * width;
    }
}
