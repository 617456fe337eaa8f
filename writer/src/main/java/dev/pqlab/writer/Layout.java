package dev.pqlab.writer;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.order.RowOrder;

/**
 * How a table is written.
 *
 * @param rowGroupRows rows in every Parquet row group but the last
 * @param pageRows rows in every Parquet page but the last of its row group
 */
public record Layout(FileFormat format, RowOrder order, int rowGroupRows, int pageRows, Codec codec) {
    private static final int DEFAULT_ROW_GROUP_ROWS = 1_000_000;
    private static final int DEFAULT_PAGE_ROWS = 20_000;

    public Layout {
        if (rowGroupRows < 1 || pageRows < 1) {
            throw new BadRequestException("a row group or page must hold at least one row");
        }
        if (format == FileFormat.CSV && codec != Codec.UNCOMPRESSED) {
            throw new BadRequestException("CSV is written uncompressed, not with " + codec.label());
        }
    }

    /** A format's defaults: rows as they come, and snappy for Parquet only. */
    public static Layout of(FileFormat format) {
        Codec codec = format == FileFormat.PARQUET ? Codec.SNAPPY : Codec.UNCOMPRESSED;
        return new Layout(format, RowOrder.AS_IS, DEFAULT_ROW_GROUP_ROWS, DEFAULT_PAGE_ROWS, codec);
    }

    public Layout withOrder(RowOrder newOrder) {
        return new Layout(format, newOrder, rowGroupRows, pageRows, codec);
    }

    public Layout withRowGroupRows(int rows) {
        requireParquet("row groups");
        return new Layout(format, order, rows, pageRows, codec);
    }

    public Layout withPageRows(int rows) {
        requireParquet("pages");
        return new Layout(format, order, rowGroupRows, rows, codec);
    }

    public Layout withCodec(Codec newCodec) {
        return new Layout(format, order, rowGroupRows, pageRows, newCodec);
    }

    private void requireParquet(String parts) {
        if (format != FileFormat.PARQUET) {
            throw new BadRequestException("only Parquet has " + parts + "; " + format.label() + " does not");
        }
    }
}
