package dev.pqlab.writer;

import dev.pqlab.core.error.Names;
import java.util.Arrays;
import java.util.Locale;

/** The compression of a file's pages or blocks. */
public enum Codec {
    UNCOMPRESSED,
    SNAPPY,
    GZIP,
    ZSTD;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Codec named(String name) {
        return Arrays.stream(values())
                .filter(codec -> codec.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Names.unknown(
                        "codec", name, Arrays.stream(values()).map(Codec::label).toList()));
    }
}
