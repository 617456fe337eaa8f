package dev.pqlab.writer;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts the entries of a leaf into pages of whole rows. */
final class PageCutter {
    private static final int DEFAULT_PAGE_ROWS = 20_000;
    private static final long DEFAULT_PAGE_BYTES = 1 << 20;

    private PageCutter() {}

    /** One page's share of the entries, and of the values among them. */
    record Page(int firstEntry, int endEntry, int firstValue, int endValue, int rows) {
        int entries() {
            return endEntry - firstEntry;
        }

        int values() {
            return endValue - firstValue;
        }
    }

    /** With no number of rows, a page ends at 20,000 of them or at 1 MiB of plain values, whatever its encoding. */
    static List<Page> cut(
            ColumnEntries entries,
            int defined,
            PageValues values,
            boolean widthVaries,
            @Nullable Integer exactRows,
            BitSet ends) {
        int usualRows = requireNonNullElse(exactRows, DEFAULT_PAGE_ROWS);
        boolean weigh = exactRows == null && (widthVaries || entries.repetitions != null);
        List<Page> pages = new ArrayList<>();
        int entry = 0;
        int value = 0;
        for (int row = 0; entry < entries.count; ) {
            int end = ends.nextSetBit(row + 1);
            int mostRows = end < 0 ? usualRows : Math.min(usualRows, end - row);
            int firstEntry = entry;
            int firstValue = value;
            int rows = 0;
            int rowsLeft = Math.min(mostRows, entries.count - entry);
            if (entries.definitions == null
                    && (!weigh || values.plainBytes(value, value + rowsLeft) < DEFAULT_PAGE_BYTES)) {
                rows = rowsLeft;
                entry += rows;
                value += rows;
            }
            for (long bytes = 0; entry < entries.count && rows < mostRows && bytes < DEFAULT_PAGE_BYTES; rows++) {
                int rowEnd = entries.rowEnd(entry);
                int count = entries.valuesAmong(entry, rowEnd, defined);
                bytes += weigh ? values.plainBytes(value, value + count) : 0;
                value += count;
                entry = rowEnd;
            }
            pages.add(new Page(firstEntry, entry, firstValue, value, rows));
            row += rows;
        }
        return pages;
    }
}
