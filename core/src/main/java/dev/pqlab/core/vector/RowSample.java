package dev.pqlab.core.vector;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.work.Workers;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * An even sample of a stream of rows, in their order. It keeps rows whose hashed number falls below a limit, and halves
 * the limit whenever they outgrow their room. So it is all the rows if they fit.
 */
public final class RowSample implements Consumer<Batch> {
    private final long seed;
    private final Predicate<BatchPile> tooLarge;
    private final Workers workers;
    private final BatchPile rows;
    private final LongArrayList hashes = new LongArrayList();
    private long limit = Long.MAX_VALUE;
    private long seen;

    public RowSample(List<ColumnType> types, long seed, Predicate<BatchPile> tooLarge, Workers workers) {
        this.seed = seed;
        this.tooLarge = tooLarge;
        this.workers = workers;
        rows = new BatchPile(types);
    }

    @Override
    public void accept(Batch batch) {
        long[] numbers = new long[batch.size()];
        Arrays.setAll(numbers, row -> HashCommon.murmurHash3(seed + seen + row + 1) >>> 1);
        seen += batch.size();
        rows.add(batch, keep(numbers));
        while (rows.size() > 1 && tooLarge.test(rows)) {
            numbers = hashes.toLongArray();
            hashes.clear();
            limit /= 2;
            rows.retain(keep(numbers));
        }
    }

    private int[] keep(long[] numbers) {
        int[] kept = IntStream.range(0, numbers.length)
                .filter(row -> numbers[row] <= limit)
                .toArray();
        Arrays.stream(kept).forEach(row -> hashes.add(numbers[row]));
        return kept;
    }

    /** About how many of the rows seen each one kept stands for: a power of two. */
    public int shrink() {
        return 1 << (Long.numberOfLeadingZeros(limit) - 1);
    }

    public long seen() {
        return seen;
    }

    /** Hands over the sample. Call once, at the end. */
    public Batch take() {
        hashes.clear();
        hashes.trim();
        return rows.join(workers);
    }
}
