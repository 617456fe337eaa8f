package dev.pqlab.writer;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Labelled;
import dev.pqlab.core.error.Names;
import org.jspecify.annotations.Nullable;

/** The compression of a file's pages or blocks. */
public enum Codec implements Labelled {
    UNCOMPRESSED(0, 0),
    SNAPPY(0, 0),
    GZIP(6, 9),
    ZSTD(3, 22),
    LZ4_RAW(0, 0);

    private final int usualLevel;
    private final int highestLevel;

    Codec(int usualLevel, int highestLevel) {
        this.usualLevel = usualLevel;
        this.highestLevel = highestLevel;
    }

    public static Codec named(String name) {
        return Names.constant("codec", name, values());
    }

    /** The level asked for, if this codec has it, or else its usual one. */
    public int level(@Nullable Integer asked) {
        if (asked != null && (asked < 1 || asked > highestLevel)) {
            throw new BadRequestException(
                    highestLevel == 0
                            ? label() + " has no levels"
                            : "the level of " + label() + " must be from 1 to " + highestLevel);
        }
        return asked == null ? usualLevel : asked;
    }
}
