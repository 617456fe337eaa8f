package dev.pqlab.core.sort;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.core.vector.ValueIds;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;

/** Sorts rows stably: each key becomes small unsigned numbers in the same order, which a radix sort then arranges. */
public final class RowSorter {
    /** Memory that sorting takes for each row, beside the rows themselves. */
    public static final int BYTES_PER_ROW = 32;

    private static final int DIGIT_BITS = 12;

    private int[] order;
    private int[] spareOrder;
    private long[] codes;
    private long[] spareCodes;

    private RowSorter(int rows) {
        order = Marks.allRows(rows);
        spareOrder = new int[rows];
        codes = new long[rows];
        spareCodes = new long[rows];
    }

    /** The rows' numbers in sorted order. Rows with equal keys keep their order. */
    public static int[] order(Batch rows, List<SortKey> keys) {
        RowSorter sorter = new RowSorter(rows.size());
        for (int index = keys.size() - 1; index >= 0; index--) {
            sorter.sortBy(rows.column(keys.get(index).column()), keys.get(index));
        }
        return sorter.order;
    }

    private void sortBy(Vector values, SortKey key) {
        int[] ids = values instanceof DictionaryVector encoded ? encoded.ids() : null;
        FlatVector column = values instanceof DictionaryVector encoded
                ? encoded.dictionary().entries()
                : values.flat();
        long[] ranks = ranks(column);
        long flip = key.descending() ? -1 : 0;
        for (int i = 0; i < order.length; i++) {
            codes[i] = ranks[ids == null ? order[i] : ids[order[i]]] ^ flip;
        }
        sortByCodes();
        if (values.mayHaveNulls()) {
            for (int i = 0; i < order.length; i++) {
                codes[i] = column.isNull(ids == null ? order[i] : ids[order[i]]) == key.nullsFirst() ? 0 : 1;
            }
            sortByCodes();
        }
    }

    /** Longs that order as the values do, and are equal for all null rows. */
    private static long[] ranks(FlatVector column) {
        long[] own = column.ranks();
        if (own != null) {
            return own;
        }
        long[] ranks = new long[column.size()];
        ValueIds ids = new ValueIds(column.empty(0));
        Arrays.setAll(ranks, row -> ids.idOf(column, row));
        FlatVector distinct = ids.distinct();
        int[] sorted = Marks.allRows(distinct.size());
        IntArrays.parallelQuickSort(sorted, (left, right) -> distinct.compare(left, distinct, right));
        int[] rankOfId = new int[sorted.length];
        for (int rank = 0; rank < sorted.length; rank++) {
            rankOfId[sorted[rank]] = rank;
        }
        Arrays.setAll(ranks, row -> rankOfId[(int) ranks[row]]);
        return ranks;
    }

    private void sortByCodes() {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        boolean sorted = true;
        for (long code : codes) {
            sorted &= code >= greatest;
            least = Math.min(least, code);
            greatest = Math.max(greatest, code);
        }
        int bits = sorted ? 0 : Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
        for (int shift = 0; shift < bits; shift += DIGIT_BITS) {
            sortByDigit(least, shift);
        }
    }

    private void sortByDigit(long least, int shift) {
        int mask = (1 << DIGIT_BITS) - 1;
        int[] next = new int[mask + 2];
        for (long code : codes) {
            next[((int) ((code - least) >>> shift) & mask) + 1]++;
        }
        for (int digit = 0; digit < mask; digit++) {
            next[digit + 1] += next[digit];
        }
        long[] fromCodes = codes;
        int[] fromOrder = order;
        for (int i = 0; i < fromCodes.length; i++) {
            int to = next[(int) ((fromCodes[i] - least) >>> shift) & mask]++;
            spareCodes[to] = fromCodes[i];
            spareOrder[to] = fromOrder[i];
        }
        codes = spareCodes;
        order = spareOrder;
        spareCodes = fromCodes;
        spareOrder = fromOrder;
    }
}
