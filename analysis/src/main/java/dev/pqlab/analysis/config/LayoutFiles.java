package dev.pqlab.analysis.config;

import dev.pqlab.analysis.config.LayoutEntry.ColumnEntry;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.Curve;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and writes layout files. */
public final class LayoutFiles {
    private static final YamlFile<LayoutEntry> FILES = new YamlFile<>("layout", 1, LayoutEntry.class, List.of());

    private LayoutFiles() {}

    /** The layout in a layout file, in the format that it names or else in the given one. */
    public static Layout load(Path file, FileFormat otherwise) {
        return FILES.load(
                file.toAbsolutePath().equals(file) ? file.toString() : "./" + file, List.of(), (name, entry) -> {
                    if (entry.families() != null || entry.ingest() != null) {
                        throw new BadRequestException("the keys \"families\" and \"ingest\" belong in an experiment");
                    }
                    if (entry.file() != null) {
                        throw new BadRequestException(
                                "the key \"file\" belongs in an experiment; a layout file's output is named on the command line");
                    }
                    return entry.layout(entry.namedFormat().orElse(otherwise));
                });
    }

    /** A layout, without its companions, as the text of a layout file. */
    public static String yaml(Layout layout) {
        RowOrder order = layout.order();
        Function<Curve, @Nullable String> curve =
                kind -> order instanceof RowOrder.AlongCurve along && along.curve() == kind ? along.orderBy() : null;
        ColumnEntry file = ColumnEntry.of(layout.settings());
        Map<String, @Nullable ColumnEntry> own = new TreeMap<>();
        layout.columns().forEach((name, settings) -> own.put(name, ColumnEntry.of(settings)));
        return FILES.text(new LayoutEntry(
                FILES.version(),
                null,
                layout.format().label(),
                order instanceof RowOrder.Sorted sorted
                        ? sorted.orderBy()
                        : order instanceof RowOrder.ByTree tree ? tree.orderBy() : null,
                order instanceof RowOrder.Shuffled shuffled ? shuffled.seed() : null,
                curve.apply(Curve.Z_ORDER),
                curve.apply(Curve.HILBERT),
                layout.rowGroupRows(),
                layout.pageRows(),
                layout.fileRows(),
                file.codec(),
                file.level(),
                file.encoding(),
                file.bloom(),
                file.bloomFpp(),
                own.isEmpty() ? null : own,
                order instanceof RowOrder.ByTree tree ? tree.tree().steps() : null,
                null,
                null,
                null,
                null,
                null));
    }
}
