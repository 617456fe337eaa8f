package dev.pqlab.analysis.config;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.ValueEncoding;
import dev.pqlab.writer.order.Curve;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A layout as it is written in a layout file, in an experiment, or in options. Every key is optional. */
public record LayoutEntry(
        @Nullable Integer version,
        @Nullable String file,
        @Nullable String format,
        @Nullable String sort,
        @Nullable Long shuffle,
        @Nullable String zorder,
        @Nullable String hilbert,
        @Nullable Integer rowGroupRows,
        @Nullable Integer pageRows,
        @Nullable Long fileRows,
        @Nullable String codec,
        @Nullable Integer level,
        @Nullable String encoding,
        @Nullable Boolean bloom,
        @Nullable Double bloomFpp,
        @Nullable Map<String, @Nullable ColumnEntry> columns) {
    public static final LayoutEntry DEFAULTS = new LayoutEntry(
            null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null);

    private static final YamlFile<LayoutEntry> FILES = new YamlFile<>("layout", 1, LayoutEntry.class, List.of());

    /** The settings of one column. */
    public record ColumnEntry(
            @Nullable String codec,
            @Nullable Integer level,
            @Nullable String encoding,
            @Nullable Boolean bloom,
            @Nullable Double bloomFpp) {
        ColumnSettings settings() {
            return new ColumnSettings(
                    codec == null ? null : Codec.named(codec),
                    level,
                    encoding == null ? null : ValueEncoding.named(encoding),
                    bloom,
                    bloomFpp);
        }
    }

    /** The layout in a layout file, in the format that it names or else in the given one. */
    public static Layout load(Path file, FileFormat otherwise) {
        return FILES.load(
                file.toAbsolutePath().equals(file) ? file.toString() : "./" + file, List.of(), (name, entry) -> {
                    if (entry.file() != null) {
                        throw new BadRequestException(
                                "the key \"file\" belongs in an experiment; a layout file's output is named on the command line");
                    }
                    return entry.layout(entry.namedFormat().orElse(otherwise));
                });
    }

    public Optional<FileFormat> namedFormat() {
        return Optional.ofNullable(format).map(name -> Names.constant("format", name, FileFormat.values()));
    }

    public Layout layout(FileFormat inFormat) {
        return over(Layout.of(inFormat));
    }

    /** A layout with these settings in place of its own. */
    public Layout over(Layout base) {
        List<RowOrder> orders = Stream.of(
                        Optional.ofNullable(sort).<RowOrder>map(RowOrder.Sorted::new),
                        Optional.ofNullable(shuffle).<RowOrder>map(RowOrder.Shuffled::new),
                        Optional.ofNullable(zorder).<RowOrder>map(keys -> new RowOrder.AlongCurve(Curve.Z_ORDER, keys)),
                        Optional.ofNullable(hilbert)
                                .<RowOrder>map(keys -> new RowOrder.AlongCurve(Curve.HILBERT, keys)))
                .flatMap(Optional::stream)
                .toList();
        if (orders.size() > 1) {
            throw new BadRequestException("give only one of sort, shuffle, zorder and hilbert");
        }
        Map<String, ColumnSettings> own = new HashMap<>(base.columns());
        if (columns != null) {
            columns.forEach((name, entry) -> own.merge(
                    name, entry == null ? ColumnSettings.UNSET : entry.settings(), (before, now) -> now.over(before)));
        }
        return new Layout(
                base.format(),
                orders.isEmpty() ? base.order() : orders.get(0),
                rowGroupRows != null ? rowGroupRows : base.rowGroupRows(),
                pageRows != null ? pageRows : base.pageRows(),
                fileRows != null ? fileRows : base.fileRows(),
                new ColumnEntry(codec, level, encoding, bloom, bloomFpp)
                        .settings()
                        .over(base.settings()),
                own);
    }
}
