package dev.pqlab.analysis.html;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.analysis.report.CostText;
import dev.pqlab.analysis.report.Headline;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.profile.ColumnProfile;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.table.TableOpener;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Writes {@code report.html}. Every text goes through the template engine's escaping, the script's data too. */
public final class HtmlReport {
    /** A layout loses a query when it fetches this many times what the best layout does with the same reader. */
    private static final double LOSER_FACTOR = 2;

    private final Findings findings;
    private final List<String> layouts;
    private final List<String> readers;

    private HtmlReport(Findings findings) {
        this.findings = findings;
        layouts = List.copyOf(findings.experiment().layouts().keySet());
        readers = findings.experiment().readers().stream()
                .map(ReaderProfile::name)
                .toList();
    }

    /** Writes the report beside the experiment's files. */
    public static void write(Findings findings) {
        Templates.write("report.html", new HtmlReport(findings).model(), findings.report());
    }

    private Map<String, Object> model() {
        Map<String, Object> model = new HashMap<>();
        model.put("title", findings.experiment().title());
        model.put("finding", Headline.of(findings));
        model.put("script", Templates.resource("report.js"));
        model.put("data", ReadPictures.json(findings));
        model.put("readers", readers.stream().map(this::costs).toList());
        model.put("layouts", layouts);
        model.put("sizes", sizes());
        model.put(
                "headings",
                Stream.concat(
                                CostText.USUAL_COUNTERS.stream().map(Counter::heading),
                                findings.millis().isEmpty() ? Stream.empty() : Stream.of("Median ms"))
                        .toList());
        model.put(
                "queries",
                findings.experiment().queries().keySet().stream()
                        .map(this::query)
                        .toList());
        return model;
    }

    private Map<String, Object> costs(String reader) {
        ToLongFunction<String> bytes =
                layout -> requireNonNull(findings.workload(layout, reader, Counter.BYTES_FETCHED));
        long most = readers.stream()
                .flatMap(any -> layouts.stream().map(layout -> findings.workload(layout, any, Counter.BYTES_FETCHED)))
                .mapToLong(Long::longValue)
                .max()
                .orElseThrow();
        long least = layouts.stream().mapToLong(bytes).min().orElseThrow();
        List<Map<String, Object>> bars = layouts.stream()
                .map(layout -> Templates.bar(
                        layout,
                        (double) bytes.applyAsLong(layout),
                        (double) most,
                        findings.workload(layout, reader, Counter.REQUESTS),
                        bytes.applyAsLong(layout) == least && layouts.size() > 1))
                .toList();
        return Map.of("name", reader, "main", reader.equals(findings.mainReader()), "bars", bars);
    }

    /** A row for the whole file, and one for each column, with a cell for each layout. */
    private List<Map<String, Object>> sizes() {
        List<TableProfile> profiles = layouts.stream()
                .map(layout -> TableProfile.of(TableOpener.local(), findings.sourceOf(layout), column -> true))
                .toList();
        long largestFile =
                profiles.stream().mapToLong(TableProfile::bytes).max().orElseThrow();
        long largestColumn = profiles.stream()
                .flatMap(profile -> profile.columns().stream())
                .mapToLong(ColumnProfile::storedBytes)
                .max()
                .orElse(0);
        List<Map<String, Object>> rows = new ArrayList<>();
        rows.add(Map.of(
                "name",
                "Whole file",
                "whole",
                true,
                "cells",
                profiles.stream()
                        .map(profile -> size(profile.bytes(), largestFile, String.join(", ", profile.formatTitles())))
                        .toList()));
        profiles.stream()
                .filter(TableProfile::hasParquet)
                .flatMap(profile -> profile.columns().stream())
                .map(column -> column.column().name())
                .distinct()
                .forEach(name -> rows.add(Map.of(
                        "name",
                        name,
                        "whole",
                        false,
                        "cells",
                        profiles.stream()
                                .map(profile -> profile.column(name)
                                        .filter(column -> column.chunks() > 0)
                                        .map(column -> size(
                                                column.storedBytes(),
                                                largestColumn,
                                                String.join(" + ", column.encodings()) + ", "
                                                        + String.join(" + ", column.codecs())))
                                        .orElse(Map.of("size", CostText.count(null), "width", "0", "how", "")))
                                .toList())));
        return rows;
    }

    private static Map<String, Object> size(long bytes, long largest, String how) {
        return Map.of(
                "size", CostText.size(bytes), "width", Templates.width((double) bytes, (double) largest), "how", how);
    }

    private Map<String, Object> query(String name) {
        List<Map<String, Object>> rows = new ArrayList<>();
        for (String reader : readers) {
            long least = layouts.stream()
                    .mapToLong(layout -> findings.bytes(new Experiment.Read(name, layout, reader)))
                    .min()
                    .orElseThrow();
            layouts.forEach(layout -> rows.add(read(new Experiment.Read(name, layout, reader), least)));
        }
        double weight = findings.experiment().weight(name);
        return Map.of(
                "name",
                name,
                "sql",
                requireNonNull(findings.experiment().queries().get(name)).sql(),
                "rows",
                rows,
                "weight",
                weight == 1
                        ? ""
                        : " (weight "
                                + BigDecimal.valueOf(weight)
                                        .stripTrailingZeros()
                                        .toPlainString() + ")",
                "open",
                findings.experiment().queries().size() <= 6);
    }

    private Map<String, Object> read(Experiment.Read read, long least) {
        Cost cost = findings.log(read).trace().total();
        List<Map<String, Object>> cells = new ArrayList<>();
        CostText.USUAL_COUNTERS.forEach(counter -> cells.add(Map.of(
                "text", CostText.count(cost.get(counter)), "key", Objects.requireNonNullElse(cost.get(counter), -1L))));
        Double millis = findings.millis().get(read);
        if (millis != null) {
            cells.add(Map.of("text", CostText.millis(millis), "key", millis));
        }
        double ratio = (double) findings.bytes(read) / (double) Math.max(1, least);
        return Map.of(
                "layout",
                read.layout(),
                "reader",
                read.reader(),
                "cells",
                cells,
                "ratio",
                String.format(Locale.ROOT, "%.2f", ratio),
                "loser",
                ratio >= LOSER_FACTOR,
                "best",
                findings.bytes(read) == least && layouts.size() > 1);
    }
}
