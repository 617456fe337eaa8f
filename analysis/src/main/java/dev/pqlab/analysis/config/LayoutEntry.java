package dev.pqlab.analysis.config;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Companions;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.ValueEncoding;
import dev.pqlab.writer.order.Curve;
import dev.pqlab.writer.order.CutTree;
import dev.pqlab.writer.order.RowOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
        @Nullable Map<String, @Nullable ColumnEntry> columns,
        @Nullable List<String> tree,
        @Nullable List<String> bitmapIndex,
        @Nullable CubeEntry cube,
        @Nullable List<LayoutEntry> copies,
        @Nullable List<List<String>> families,
        @Nullable IngestEntry ingest) {
    public static final LayoutEntry DEFAULTS = new LayoutEntry(
            null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null,
            null, null, null, null);

    /** The columns of a cube. */
    public record CubeEntry(
            @Nullable List<String> by, @Nullable List<String> measures) {}

    /** In how many batches an experiment's table arrives, and after how many of them each compaction comes. */
    public record IngestEntry(int batches, int compactEvery) {}

    /** The settings of one column. */
    public record ColumnEntry(
            @Nullable String codec,
            @Nullable Integer level,
            @Nullable String encoding,
            @Nullable Boolean bloom,
            @Nullable Double bloomFpp) {
        static ColumnEntry of(ColumnSettings settings) {
            return new ColumnEntry(
                    settings.codec() == null ? null : settings.codec().label(),
                    settings.level(),
                    settings.encoding() == null ? null : settings.encoding().label(),
                    settings.bloom(),
                    settings.bloomFpp());
        }

        ColumnSettings settings() {
            return new ColumnSettings(
                    codec == null ? null : Codec.named(codec),
                    level,
                    encoding == null ? null : ValueEncoding.named(encoding),
                    bloom,
                    bloomFpp);
        }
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
                        tree == null
                                ? Optional.ofNullable(sort).<RowOrder>map(RowOrder.Sorted::new)
                                : Optional.<RowOrder>of(new RowOrder.ByTree(new CutTree(tree), sort)),
                        Optional.ofNullable(shuffle).<RowOrder>map(RowOrder.Shuffled::new),
                        Optional.ofNullable(zorder).<RowOrder>map(keys -> new RowOrder.AlongCurve(Curve.Z_ORDER, keys)),
                        Optional.ofNullable(hilbert)
                                .<RowOrder>map(keys -> new RowOrder.AlongCurve(Curve.HILBERT, keys)))
                .flatMap(Optional::stream)
                .toList();
        if (orders.size() > 1) {
            throw new BadRequestException(
                    "give only one of sort, shuffle, zorder and hilbert; a tree goes only with sort");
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
                own,
                companionsOver(base.companions()));
    }

    private Companions companionsOver(Companions base) {
        return new Companions(
                bitmapIndex == null ? base.bitmapIndexes() : bitmapIndex,
                cube == null
                        ? base.cube()
                        : new Companions.Cube(
                                Objects.requireNonNullElse(cube.by(), List.of()),
                                Objects.requireNonNullElse(cube.measures(), List.of())),
                copies == null
                        ? base.copies()
                        : copies.stream()
                                .map(copy -> {
                                    if (copy.file != null || copy.families != null || copy.ingest != null) {
                                        throw new BadRequestException("a copy takes no file, families or ingest");
                                    }
                                    return copy.layout(copy.namedFormat().orElse(FileFormat.PARQUET));
                                })
                                .toList());
    }
}
