package dev.pqlab.reader.log;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A range of a file that a reader needs.
 *
 * @param column null for what belongs to no one column
 * @param rowGroup {@link #NONE} for what belongs to no one row group
 * @param firstPage {@link #NONE} unless the part is known to be certain data pages, numbered within their row group
 */
public record Part(
        long offset, long length, Purpose purpose, @Nullable String column, int rowGroup, int firstPage, int pages)
        implements Serializable {
    public static final int NONE = -1;

    public static Part ofFile(long offset, long length, Purpose purpose) {
        return new Part(offset, length, purpose, null, NONE, NONE, 0);
    }

    public static Part ofColumn(long offset, long length, Purpose purpose, String column, int rowGroup) {
        return new Part(offset, length, purpose, column, rowGroup, NONE, 0);
    }

    Part inColumn(@Nullable String name) {
        return new Part(offset, length, purpose, name, rowGroup, firstPage, pages);
    }

    public long end() {
        return offset + length;
    }
}
