package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.log.ReadLog;
import dev.pqlab.reader.query.QueryRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Collects what each read of an experiment asked of each table, and then draws the reads' pages. */
final class ReadMaps {
    private final Experiment experiment;
    private final Map<Experiment.Read, Map<String, ScanSpec>> scans = new HashMap<>();

    ReadMaps(Experiment experiment) {
        this.experiment = experiment;
    }

    void note(Experiment.Read read, SqlStatement statement, QueryRunner.Outcome outcome) {
        Map<String, ScanSpec> byTable = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        outcome.scans()
                .forEach((place, spec) ->
                        byTable.putIfAbsent(statement.tables().get(place).name(), spec));
        scans.put(read, byTable);
    }

    /** The layouts and the joined tables go by their names. */
    Map<Experiment.Read, List<PageStrip>> draw(
            TableOpener opener,
            Map<Experiment.Read, ReadLog> logs,
            Map<String, Snapshot> layouts,
            Map<String, Snapshot> joined) {
        Set<String> needed = logs.values().stream()
                .flatMap(log -> log.trace().columns().keySet().stream())
                .collect(Collectors.toSet());
        Map<String, StoredPages> others = new LinkedHashMap<>();
        joined.forEach((name, files) -> others.put(name, new StoredPages(opener.decodingOnce(), files, needed)));
        Map<Experiment.Read, List<PageStrip>> strips = new HashMap<>();
        layouts.forEach((layout, files) -> {
            List<StoredPages> own = new ArrayList<>(List.of(new StoredPages(opener.decodingOnce(), files, needed)));
            if (!requireNonNull(experiment.layouts().get(layout))
                    .layout()
                    .companions()
                    .isEmpty()) {
                own.addAll(StoredPages.beside(files.path(), opener.workers(), needed));
            }
            logs.keySet().stream().filter(read -> read.layout().equals(layout)).forEach(read -> {
                Map<String, ScanSpec> asked = scans.getOrDefault(read, Map.of());
                List<PageStrips.Scanned> candidates = new ArrayList<>();
                own.forEach(pages -> candidates.add(new PageStrips.Scanned(
                        pages, asked.get(experiment.table().name()))));
                others.forEach((name, pages) -> candidates.add(new PageStrips.Scanned(pages, asked.get(name))));
                strips.put(
                        read,
                        PageStrips.of(
                                requireNonNull(logs.get(read)).trace(),
                                experiment.reader(read.reader()).engine(),
                                candidates));
            });
        });
        return strips;
    }
}
