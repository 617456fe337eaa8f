package dev.pqlab.reader.exec;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.schema.FloatRanks;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The least or greatest value of each group. */
final class Extreme implements Accumulator {
    /** All ones for the least: inverting the bits of a long reverses its order, so one loop serves both. */
    private final long flip;

    /** The greatest flipped long, or rank of a double, so far. */
    private long[] best = {};
    /** The best among bytes or values too wide for a long, for the groups that have had one. */
    private @Nullable Value[] bestObject = {};
    /** Groups that have had the one long that cannot be told from having had none. */
    private final BitSet hadExtremeLong = new BitSet();

    Extreme(boolean greatest) {
        flip = greatest ? 0 : -1;
    }

    @Override
    public void grow(int groups) {
        int had = best.length;
        best = LongArrays.grow(best, groups);
        Arrays.fill(best, had, best.length, Long.MIN_VALUE);
    }

    @Override
    public void add(FlatVector values, int[] groups) {
        if (values instanceof LongVector longs && longs.isPlain()) {
            long[] numbers = longs.values();
            for (int row = 0; row < longs.size(); row++) {
                offer(groups[row], numbers[row] ^ flip);
            }
            return;
        }
        for (int row = 0; row < values.size(); row++) {
            offer(groups[row], values, row);
        }
    }

    @Override
    public void addAll(Vector values, int group) {
        FlatVector flat = values instanceof RunVector run
                ? run.single()
                : values instanceof DictionaryVector encoded ? encoded.usedEntries() : values.flat();
        if (flat instanceof LongVector longs && longs.isPlain() && longs.size() > 0) {
            long[] numbers = longs.values();
            long greatest = Long.MIN_VALUE;
            for (int row = 0; row < longs.size(); row++) {
                greatest = Math.max(greatest, numbers[row] ^ flip);
            }
            offer(group, greatest);
            return;
        }
        if (!(flat instanceof DoubleVector)) {
            FlatVector present = flat.withoutNulls();
            if (present.size() > 0) {
                offer(group, present, present.extreme(0, present.size(), flip == 0));
            }
            return;
        }
        for (int row = 0; row < flat.size(); row++) {
            offer(group, flat, row);
        }
    }

    private void offer(int group, FlatVector values, int row) {
        if (values.isNull(row)) {
            return;
        }
        if (values instanceof DoubleVector doubles) {
            offer(group, FloatRanks.rank(doubles.values()[row]) ^ flip);
        } else if (values instanceof LongVector longs && !longs.isWide(row)) {
            offer(group, longs.values()[row] ^ flip);
        } else if (!(values instanceof BytesVector bytes && objectOf(group) instanceof Value.Bytes held)
                || isBetter(bytes.compare(row, held.bytes(), 0, held.bytes().length))) {
            offer(group, requireNonNull(values.get(row)));
        }
    }

    private void offer(int group, long flipped) {
        if (flipped > best[group]) {
            best[group] = flipped;
        } else if (flipped == Long.MIN_VALUE) {
            hadExtremeLong.set(group);
        }
    }

    private void offer(int group, Value value) {
        Value held = objectOf(group);
        if (held == null || isBetter(value.compareTo(held))) {
            if (group >= bestObject.length) {
                bestObject = Arrays.copyOf(bestObject, best.length);
            }
            bestObject[group] = value;
        }
    }

    private @Nullable Value objectOf(int group) {
        return group < bestObject.length ? bestObject[group] : null;
    }

    private boolean isBetter(int order) {
        return flip == 0 ? order > 0 : order < 0;
    }

    private boolean hasLong(int group) {
        return best[group] != Long.MIN_VALUE || hadExtremeLong.get(group);
    }

    @Override
    public void merge(Accumulator other, int[] theirs, int[] own) {
        Extreme those = (Extreme) other;
        for (int i = 0; i < theirs.length; i++) {
            if (those.hasLong(theirs[i])) {
                offer(own[i], those.best[theirs[i]]);
            }
            Value object = those.objectOf(theirs[i]);
            if (object != null) {
                offer(own[i], object);
            }
        }
    }

    @Override
    public void appendResult(int group, FlatVector out) {
        Value object = objectOf(group);
        long number = best[group] ^ flip;
        if (out instanceof DoubleVector doubles) {
            doubles.append(FloatRanks.ofRank(number));
        } else if (object == null
                || (hasLong(group) && isBetter(Value.of(number).compareTo(object)))) {
            ((LongVector) out).append(number);
        } else {
            out.append(object);
        }
    }
}
