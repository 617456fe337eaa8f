package dev.pqlab.analysis.html;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.analysis.report.AdviceSheet;
import dev.pqlab.reader.cost.Usage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Writes advice as one page that needs nothing else. */
public final class AdvicePage {
    private AdvicePage() {}

    public static void write(Advice advice, Path file) {
        AdviceSheet sheet = new AdviceSheet(advice, Integer.MAX_VALUE);
        Map<String, Object> model = new HashMap<>();
        model.put("title", "Advice for " + advice.request().input().name());
        model.put("finding", sheet.headline());
        model.put(
                "panels",
                List.of(
                        panel(
                                "Your queries",
                                advice,
                                MeasuredLayout::own,
                                advice.basis().ownFloor()),
                        panel(
                                "Unseen queries",
                                advice,
                                MeasuredLayout::unseen,
                                advice.basis().unseenFloor())));
        model.put("sections", sheet.sections().stream().map(AdvicePage::section).toList());
        Templates.write("advice.html", model, file);
    }

    private static Map<String, Object> panel(
            String name, Advice advice, Function<MeasuredLayout, MeasuredLayout.Figures> figures, double floor) {
        Map<String, MeasuredLayout> named = AdviceSheet.contenders(advice);
        double most = named.values().stream()
                .mapToDouble(each -> figures.apply(each).measured().bytes())
                .max()
                .orElseThrow();
        List<Map<String, Object>> bars = new ArrayList<>();
        named.forEach((label, each) -> {
            Usage usage = figures.apply(each).measured();
            bars.add(Templates.bar(
                    label,
                    usage.bytes(),
                    most,
                    Math.round(usage.requests()),
                    label.equals(advice.keep() ? "Present" : "Recommended")));
        });
        bars.add(Templates.bar("Floor", floor, most, null, false));
        return Map.of("name", name, "bars", bars);
    }

    private static Map<String, Object> section(AdviceSheet.Section section) {
        List<Map<String, Object>> rows = new ArrayList<>();
        for (List<String> row : section.table()) {
            rows.add(Map.of(
                    "heading",
                    rows.isEmpty(),
                    "cells",
                    IntStream.range(0, row.size())
                            .mapToObj(column -> Map.of(
                                    "text",
                                    row.get(column),
                                    "figure",
                                    !section.textColumns().contains(column)))
                            .toList()));
        }
        return Map.of(
                "title",
                section.title(),
                "lines",
                section.lines(),
                "rows",
                rows,
                "hasRows",
                !rows.isEmpty(),
                "sql",
                section.sql(),
                "hasSql",
                !section.sql().isEmpty());
    }
}
