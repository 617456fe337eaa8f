package dev.pqlab.analysis.experiment;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A layout as it is written in an experiment file. */
record LayoutEntry(
        @Nullable String file,
        @Nullable String format,
        @Nullable String sort,
        @Nullable Long shuffle,
        @Nullable Integer rowGroupRows,
        @Nullable Integer pageRows,
        @Nullable String codec) {
    static final LayoutEntry DEFAULTS = new LayoutEntry(null, null, null, null, null, null, null);

    private static final Pattern FILE_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,99}\\.(parquet|csv|avro)");

    Experiment.Target target(String name) {
        List<String> formats =
                Arrays.stream(FileFormat.values()).map(FileFormat::label).toList();
        if (format != null && !formats.contains(format)) {
            throw Names.unknown("format", format, formats);
        }
        String fileName =
                file != null ? file : name + "." + Objects.requireNonNullElse(format, FileFormat.PARQUET.label());
        if (!FILE_NAME.matcher(fileName).matches() || (format != null && !fileName.endsWith("." + format))) {
            throw new BadRequestException(
                    "\"file\" must be a plain name that ends in its format: .parquet, .csv or .avro");
        }
        if (sort != null && shuffle != null) {
            throw new BadRequestException("give \"sort\" or \"shuffle\", not both");
        }
        Layout layout = Layout.of(FileFormat.ofName(fileName).orElseThrow())
                .withOrder(
                        sort != null
                                ? new RowOrder.Sorted(sort)
                                : shuffle != null ? new RowOrder.Shuffled(shuffle) : RowOrder.AS_IS);
        layout = rowGroupRows == null ? layout : layout.withRowGroupRows(rowGroupRows);
        layout = pageRows == null ? layout : layout.withPageRows(pageRows);
        return new Experiment.Target(fileName, codec == null ? layout : layout.withCodec(Codec.named(codec)));
    }
}
