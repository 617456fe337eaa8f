package dev.pqlab.writer;

import dev.pqlab.core.error.BadRequestException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How the columns of a file, or one of them, are stored. What is null is left to the file's settings, and then to the
 * defaults: snappy, a dictionary where it is smaller than plain values, and no bloom filter.
 *
 * @param bloomFpp the share of absent values that the bloom filter lets through
 */
public record ColumnSettings(
        @Nullable Codec codec,
        @Nullable Integer level,
        @Nullable ValueEncoding encoding,
        @Nullable Boolean bloom,
        @Nullable Double bloomFpp)
        implements Serializable {
    public static final ColumnSettings UNSET = new ColumnSettings(null, null, null, null, null);

    public static final ColumnSettings BLOOM = new ColumnSettings(null, null, null, true, null);

    public ColumnSettings {
        if (bloomFpp != null && !(bloomFpp > 0 && bloomFpp < 1)) {
            throw new BadRequestException("bloom_fpp must lie between 0 and 1");
        }
    }

    public static ColumnSettings encodedAs(ValueEncoding encoding) {
        return new ColumnSettings(null, null, encoding, null, null);
    }

    /** These settings, with those that are null taken from others. A level goes with its codec. */
    public ColumnSettings over(ColumnSettings others) {
        boolean otherCodec = codec != null && codec != others.codec && others.codec != null;
        return new ColumnSettings(
                codec != null ? codec : others.codec,
                level != null || otherCodec ? level : others.level,
                encoding != null ? encoding : others.encoding,
                bloom != null ? bloom : others.bloom,
                bloomFpp != null ? bloomFpp : others.bloomFpp);
    }
}
