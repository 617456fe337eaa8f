package dev.pqlab.cli;

import dev.pqlab.analysis.config.LayoutEntry;
import dev.pqlab.analysis.config.LayoutFiles;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to write a table. */
public final class LayoutOptions {
    @Option(names = "--layout", paramLabel = "FILE", description = "A layout file. The options below override it.")
    private @Nullable Path layoutFile;

    @Option(names = "--sort", paramLabel = "KEYS", description = "Sort by keys, written as after ORDER BY.")
    private @Nullable String sort;

    @Option(names = "--shuffle", paramLabel = "SEED", description = "Shuffle the rows.")
    private @Nullable Long shuffle;

    @Option(names = "--zorder", paramLabel = "KEYS", description = "Order along a Z-curve through the keys' ranks.")
    private @Nullable String zorder;

    @Option(
            names = "--hilbert",
            paramLabel = "KEYS",
            description = "Order along a Hilbert curve through the keys' ranks.")
    private @Nullable String hilbert;

    @Option(names = "--row-group-rows", paramLabel = "N", description = "Exact rows in each row group.")
    private @Nullable Integer rowGroupRows;

    @Option(names = "--page-rows", paramLabel = "N", description = "Exact rows in each page.")
    private @Nullable Integer pageRows;

    @Option(names = "--file-rows", paramLabel = "N", description = "Write a folder of files with this many rows each.")
    private @Nullable Long fileRows;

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
            description = "Columns to give a bitmap index, beside the output.")
    private List<String> bitmapIndex = new ArrayList<>();

    /** An output with no known ending is a folder, which the layout or the command must ask for. */
    public Layout layoutOf(Path output, boolean mayBeFolder) {
        String name = String.valueOf(output.getFileName());
        Optional<FileFormat> named = Arrays.stream(FileFormat.values())
                .filter(format -> name.toLowerCase(Locale.ROOT).endsWith("." + format.label()))
                .findFirst();
        FileFormat otherwise = named.orElse(FileFormat.PARQUET);
        Map<String, LayoutEntry.@Nullable ColumnEntry> columns = new HashMap<>();
        bloom.forEach(column -> columns.put(column.strip(), new LayoutEntry.ColumnEntry(null, null, null, true, null)));
        Layout layout = new LayoutEntry(
                        null,
                        null,
                        null,
                        sort,
                        shuffle,
                        zorder,
                        hilbert,
                        rowGroupRows,
                        pageRows,
                        fileRows,
                        codec,
                        level,
                        encoding,
                        null,
                        null,
                        columns,
                        null,
                        bitmapIndex.isEmpty()
                                ? null
                                : bitmapIndex.stream().map(String::strip).toList(),
                        null,
                        null,
                        null,
                        null)
                .over(layoutFile == null ? Layout.of(otherwise) : LayoutFiles.load(layoutFile, otherwise));
        if (named.isPresent() ? named.get() != layout.format() : layout.fileRows() == null && !mayBeFolder) {
            throw new BadRequestException("the output's name must end in "
                    + (named.isPresent()
                            ? "." + layout.format().label() + ", as the layout says"
                            : ".parquet, .csv or .avro"));
        }
        return layout;
    }
}
