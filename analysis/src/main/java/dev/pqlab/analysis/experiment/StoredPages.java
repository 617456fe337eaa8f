package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.io.CompanionFiles;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.Storage;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.format.parquet.ChunkFacts;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.query.ScanRunner;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The pages of some columns of one table, index, cube or copy, in file order. */
final class StoredPages {
    private static final int MOST_CELLS = 600;
    private static final int LONGEST_BOUND = 40;

    private final TableOpener tables;
    private final Snapshot snapshot;
    private final Set<String> files = new HashSet<>();
    private final Map<String, List<Page>> columns = new HashMap<>();
    private final Map<String, ColumnType> types = new HashMap<>();
    private final Map<String, List<String>> places = new HashMap<>();

    record Page(String file, int rowGroup, int number, Zone zone) {}

    /** The needed columns are named as read logs do, where those of a joined table or an index have a prefix. */
    StoredPages(TableOpener tables, Snapshot snapshot, Set<String> needed) {
        this.tables = tables;
        this.snapshot = snapshot;
        if (snapshot.isCsv()) {
            return;
        }
        tables.forEachFile(
                snapshot,
                open -> open.parquet().ifPresent(parquet -> {
                    files.add(open.file().name());
                    ChunkFacts.forEach(
                            parquet,
                            leaf -> needed.stream().anyMatch(name -> name.endsWith(leaf.name())),
                            chunk -> add(open.file().name(), chunk));
                }));
    }

    /** Those of each index, cube and copy beside a file. */
    static List<StoredPages> beside(Path file, Workers workers, Set<String> needed) {
        TableOpener opener =
                new TableOpener(stored -> CompanionFiles.withoutTrailer(Storage.ANYWHERE.open(stored)), workers);
        return CompanionFiles.of(file).files().stream()
                .map(path -> new Snapshot(
                        TableSource.of(path),
                        Snapshot.Kind.ONE_FILE,
                        List.of(DataFile.of(
                                FileCalls.info(path), path.subpath(path.getNameCount() - 2, path.getNameCount()))),
                        null))
                .map(companion -> new StoredPages(opener.decodingOnce(), companion, needed))
                .toList();
    }

    private void add(String file, ChunkFacts chunk) {
        types.put(chunk.leaf().name(), chunk.leaf().stored().type());
        long pages = chunk.pages().orElse(0);
        for (int page = 0; page < pages; page++) {
            Zone zone = !chunk.pageZones().isEmpty()
                    ? chunk.pageZones().get(page)
                    : pages == 1 ? chunk.statistics().orElse(Zone.UNKNOWN) : Zone.UNKNOWN;
            columns.computeIfAbsent(chunk.leaf().name(), unused -> new ArrayList<>())
                    .add(new Page(file, chunk.rowGroup(), page, zone));
        }
    }

    boolean holds(String file) {
        return files.contains(file);
    }

    /** Whether it has all the columns that a scan needs, in the places where the scan looks for them. */
    boolean suits(ScanSpec spec) {
        try (Table table = tables.open(snapshot)) {
            return spec.stored(spec.neededSlots()).stream()
                    .allMatch(slot -> spec.sources().get(slot) < table.schema().sources()
                            && table.schema()
                                    .column(spec.sources().get(slot))
                                    .name()
                                    .equals(spec.columns().get(slot).name()));
        }
    }

    /** What a scan would skip by min and max alone. */
    Trace plan(ScanSpec spec, Engine engine) {
        return new ScanRunner(tables, snapshot, engine).run(spec, ScanRunner.Depth.PLAN, null);
    }

    /** The column that a read log calls by some name. */
    Optional<String> columnFor(String logged) {
        return columns.keySet().stream()
                .filter(name -> logged.equals(name) || logged.endsWith("." + name) || logged.endsWith(": " + name))
                .max(Comparator.comparingInt(String::length));
    }

    List<Page> pagesOf(String column) {
        return requireNonNull(columns.get(column));
    }

    /** A column's pages, or something for each of them, in the groups that share a cell of a picture. */
    static <T> Stream<List<T>> cells(List<T> pages) {
        int size = (pages.size() + MOST_CELLS - 1) / MOST_CELLS;
        return IntStream.iterate(0, from -> from < pages.size(), from -> from + size)
                .mapToObj(from -> pages.subList(from, Math.min(pages.size(), from + size)));
    }

    /** A description of each cell. */
    List<String> placesOf(String column) {
        return places.computeIfAbsent(
                column,
                unused -> cells(pagesOf(column))
                        .map(pages -> describe(column, pages))
                        .toList());
    }

    private String describe(String column, List<Page> pages) {
        Page first = pages.get(0);
        String place = (files.size() > 1 ? first.file() + ", " : "") + "row group " + first.rowGroup() + ", page "
                + first.number() + (pages.size() > 1 ? " and the next " + (pages.size() - 1) : "");
        List<Zone> zones =
                pages.stream().map(Page::zone).filter(Zone::mayHaveValues).toList();
        if (zones.isEmpty() || zones.stream().anyMatch(zone -> zone.min() == null)) {
            return place + (zones.isEmpty() ? ": only nulls" : ": no min or max");
        }
        Function<Value, String> text =
                bound -> StringUtils.abbreviate(ValueText.of(requireNonNull(types.get(column)), bound), LONGEST_BOUND);
        return place + ": min "
                + text.apply(Collections.min(zones.stream().map(Zone::min).toList())) + ", max "
                + text.apply(Collections.max(zones.stream().map(Zone::max).toList()));
    }
}
