package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.reader.format.parquet.ChunkFacts;
import dev.pqlab.reader.log.PageFate;
import dev.pqlab.reader.log.PageMap;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one layout, column by column, as the cells of a page map. A column with more pages than there are cells
 * has several in each, and a cell then shows the most that happened to any of them.
 */
public final class LayoutPages {
    private static final int MOST_CELLS = 600;
    private static final int LONGEST_BOUND = 40;

    private final Map<String, List<Page>> columns = new LinkedHashMap<>();
    private final Map<String, ColumnType> types = new HashMap<>();
    /** Where each file starts, if the layout's files are put end to end. */
    private final Map<String, Long> fileStarts = new HashMap<>();

    private long bytes;

    private record Page(String file, int rowGroup, int number, Zone zone) {}

    /** The column is null for a whole row group, and the row group is {@link Part#NONE} for a whole file. */
    private record Place(
            String file, int rowGroup, @Nullable String column) {}

    LayoutPages(Snapshot snapshot, Set<String> wanted) {
        TableOpener.local().forEachFile(snapshot, open -> {
            String file = open.file().name();
            fileStarts.put(file, bytes);
            bytes += open.table().bytes();
            open.parquet()
                    .ifPresent(parquet -> ChunkFacts.forEach(
                            parquet, leaf -> wanted.contains(leaf.name()), chunk -> add(file, chunk)));
        });
    }

    private void add(String file, ChunkFacts chunk) {
        types.put(chunk.leaf().name(), chunk.leaf().stored().type());
        for (int page = 0; page < chunk.pages().orElse(0); page++) {
            Zone zone = chunk.pageZones().isEmpty()
                    ? Zone.UNKNOWN
                    : chunk.pageZones().get(page);
            columns.computeIfAbsent(chunk.leaf().name(), unused -> new ArrayList<>())
                    .add(new Page(file, chunk.rowGroup(), page, zone));
        }
    }

    public long bytes() {
        return bytes;
    }

    /** False for a request to a joined table, or to what lies beside this one. */
    public boolean holds(Request request) {
        return fileStarts.containsKey(request.file());
    }

    public long offsetOf(Request request) {
        return requireNonNull(fileStarts.get(request.file())) + request.offset();
    }

    /** For each column, a description of each cell. */
    public List<? extends Map<String, Object>> describe() {
        return columns.entrySet().stream()
                .map(column -> new TreeMap<String, Object>(Map.of(
                        "name",
                        column.getKey(),
                        "cells",
                        cells(column.getValue())
                                .map(pages -> describe(column.getKey(), pages))
                                .toList())))
                .toList();
    }

    private String describe(String column, List<Page> pages) {
        Page first = pages.get(0);
        String place = (fileStarts.size() > 1 ? first.file() + ", " : "") + "row group " + first.rowGroup() + ", page "
                + first.number() + (pages.size() > 1 ? " and the next " + (pages.size() - 1) : "");
        List<Zone> zones =
                pages.stream().map(Page::zone).filter(Zone::mayHaveValues).toList();
        if (zones.isEmpty() || zones.stream().anyMatch(zone -> zone.min() == null)) {
            return place + (zones.isEmpty() ? "\nonly nulls" : "\nno min or max");
        }
        Function<Value, String> text =
                bound -> StringUtils.abbreviate(ValueText.of(requireNonNull(types.get(column)), bound), LONGEST_BOUND);
        return place + "\nmin "
                + text.apply(Collections.min(zones.stream().map(Zone::min).toList())) + "\nmax "
                + text.apply(Collections.max(zones.stream().map(Zone::max).toList()));
    }

    private static <T> Stream<List<T>> cells(List<T> pages) {
        int size = (pages.size() + MOST_CELLS - 1) / MOST_CELLS;
        return IntStream.iterate(0, from -> from < pages.size(), from -> from + size)
                .mapToObj(from -> pages.subList(from, Math.min(pages.size(), from + size)));
    }

    /** The letter that stands for a page skipped for some reason. */
    public static char letterOf(Skip.Reason reason) {
        return (char) ('A' + List.of(Skip.Reason.values()).indexOf(reason));
    }

    /** For each column that a read needed, a character for each cell: its fate's symbol, or the letter of its skip. */
    public List<List<String>> fates(Trace trace) {
        Map<Place, String> maps = trace.pages().stream()
                .collect(Collectors.toMap(
                        pages -> new Place(pages.file(), pages.rowGroup(), pages.column()), PageMap::fates));
        Map<Place, List<Skip>> skips = trace.skips().stream()
                .collect(Collectors.groupingBy(skip -> new Place(skip.file(), skip.rowGroup(), skip.column())));
        return columns.entrySet().stream()
                .filter(column -> trace.columns().containsKey(column.getKey()))
                .map(column -> List.of(
                        column.getKey(),
                        cells(column.getValue())
                                .map(cell -> cell.stream()
                                        .map(page -> fateOf(page, column.getKey(), maps, skips))
                                        .max(Comparator.comparingInt(LayoutPages::weight))
                                        .orElseThrow()
                                        .toString())
                                .collect(Collectors.joining())))
                .toList();
    }

    private static char fateOf(Page page, String column, Map<Place, String> maps, Map<Place, List<Skip>> skips) {
        Place chunk = new Place(page.file(), page.rowGroup(), column);
        String map = maps.get(chunk);
        if (map != null && map.charAt(page.number()) != PageFate.SKIPPED.symbol()) {
            return map.charAt(page.number());
        }
        // A file that no skip names was never reached, which only a LIMIT brings about.
        Skip.Reason reason = Stream.of(
                        chunk, new Place(page.file(), page.rowGroup(), null), new Place(page.file(), Part.NONE, null))
                .flatMap(place -> skips.getOrDefault(place, List.of()).stream())
                .filter(skip -> skip.firstPage() == Part.NONE
                        || (page.number() >= skip.firstPage() && page.number() < skip.firstPage() + skip.pages()))
                .map(Skip::reason)
                .findFirst()
                .orElse(Skip.Reason.LIMIT);
        return map == null && reason == Skip.Reason.ALL_ROWS_MATCH ? PageFate.PROVEN.symbol() : letterOf(reason);
    }

    private static int weight(char fate) {
        return Arrays.stream(PageFate.values()).map(PageFate::symbol).toList().indexOf(fate);
    }
}
