package dev.pqlab.analysis.config;

import dev.pqlab.writer.Codec;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.ValueEncoding;
import org.jspecify.annotations.Nullable;

/** How a column is stored, as it is written in a layout. Every key is optional. */
public class ColumnEntry {
    public @Nullable String codec;
    public @Nullable Integer level;
    public @Nullable String encoding;
    public @Nullable Boolean bloom;
    public @Nullable Double bloomFpp;

    final ColumnSettings settings() {
        return new ColumnSettings(
                codec == null ? null : Codec.named(codec),
                level,
                encoding == null ? null : ValueEncoding.named(encoding),
                bloom,
                bloomFpp);
    }
}
