package dev.pqlab.cli;

import dev.pqlab.analysis.config.LayoutEntry;
import dev.pqlab.analysis.config.LayoutFiles;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.OrderKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** How to write a table. */
public final class LayoutOptions {
    @Option(names = "--layout", paramLabel = "FILE", description = "A layout file. The options below override it.")
    private @Nullable Path layoutFile;

    @Option(names = "--row-group-rows", paramLabel = "N", description = "The number of rows in each row group.")
    private @Nullable Integer rowGroupRows;

    @Option(names = "--page-rows", paramLabel = "N", description = "The number of rows in each page.")
    private @Nullable Integer pageRows;

    @Option(names = "--file-rows", paramLabel = "N", description = "Write a folder of files with this many rows each.")
    private @Nullable Long fileRows;

    @Option(
            names = "--file-size",
            paramLabel = "SIZE",
            description = "Write a folder of files of about this size, such as 128MB.")
    private @Nullable String fileSize;

    @Option(
            names = "--partition-by",
            paramLabel = "KEYS",
            description =
                    "Write a folder for each value of these columns. A key can also be day(COLUMN), month(COLUMN) or bucket(N, COLUMN).")
    private @Nullable String partitionBy;

    @Option(
            names = "--codec",
            paramLabel = "CODEC",
            completionCandidates = Choices.OfCodec.class,
            description = "uncompressed, snappy, gzip, zstd or lz4_raw.")
    private @Nullable String codec;

    @Option(names = "--level", paramLabel = "N", description = "The level of gzip or zstd.")
    private @Nullable Integer level;

    @Option(
            names = "--value-encoding",
            paramLabel = "KIND",
            completionCandidates = Choices.OfEncoding.class,
            description = "plain, dictionary, delta, byte_stream_split or auto, for every column.")
    private @Nullable String encoding;

    @Option(names = "--bloom", paramLabel = "COLUMN", split = ",", description = "Columns to give a bloom filter.")
    private List<String> bloom = new ArrayList<>();

    @Option(
            names = "--bitmap-index",
            paramLabel = "COLUMN",
            split = ",",
            description = "Columns to give a bitmap index, which only pqlab reads.")
    private List<String> bitmapIndex = new ArrayList<>();

    @Option(
            names = "--int96",
            paramLabel = "CHOICE",
            description =
                    "micros stores Spark's INT96 timestamps as microseconds, which have a min and max (default: keep).")
    private @Nullable String int96;

    private final Map<OrderKind, OptionSpec> orders = new EnumMap<>(OrderKind.class);

    /** Gives the command an option for each order. */
    @Spec(Spec.Target.MIXEE)
    void addOrders(CommandSpec command) {
        for (OrderKind kind : OrderKind.values()) {
            OptionSpec option = OptionSpec.builder("--" + kind.label())
                    .type(kind.valueType)
                    .paramLabel(kind.valueLabel)
                    .description(kind.help)
                    .build();
            orders.put(kind, option);
            command.addOption(option);
        }
    }

    /** An output with no known ending is a folder, which the layout or the command must ask for. */
    public Layout layoutOf(Path output, boolean mayBeFolder) {
        String name = String.valueOf(output.getFileName());
        Optional<FileFormat> named = Arrays.stream(FileFormat.values())
                .filter(format -> name.toLowerCase(Locale.ROOT).endsWith("." + format.label()))
                .findFirst();
        Layout layout = layoutIn(named.orElse(FileFormat.PARQUET));
        if (named.isPresent()
                ? named.get() != layout.format()
                : !layout.splitting().makesFolder() && !mayBeFolder) {
            throw new BadRequestException("the output's name must end in "
                    + (named.isPresent()
                            ? "." + layout.format().label() + ", as the layout says"
                            : ".parquet, .csv or .avro"));
        }

        return layout;
    }

    /** The format is for a layout whose file names none. */
    Layout layoutIn(FileFormat otherwise) {
        LayoutEntry entry = new LayoutEntry();
        orders.forEach(
                (kind, option) -> Optional.ofNullable(option.getValue()).ifPresent(value -> entry.add(kind, value)));
        entry.rowGroupRows = rowGroupRows;
        entry.pageRows = pageRows;
        entry.fileRows = fileRows;
        entry.fileSize = fileSize;
        entry.partitionBy = partitionBy == null ? null : List.of(partitionBy);
        entry.codec = codec;
        entry.level = level;
        entry.int96 = int96;
        entry.encoding = encoding;
        entry.bitmapIndex = bitmapIndex.isEmpty()
                ? null
                : bitmapIndex.stream().map(String::strip).toList();
        Layout layout = entry.over(layoutFile == null ? Layout.of(otherwise) : LayoutFiles.load(layoutFile, otherwise));
        for (String column : bloom) {
            layout = layout.withColumn(column.strip(), ColumnSettings.BLOOM);
        }
        return layout;
    }
}
