package dev.pqlab.analysis.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.Contender;
import dev.pqlab.analysis.advise.cost.Bill;
import dev.pqlab.analysis.report.AdviceSheet;
import dev.pqlab.analysis.report.CostText;
import dev.pqlab.core.io.AtomicFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Writes advice as one page that needs nothing else. Every text goes through the template engine's escaping. */
public final class AdvicePage {
    private AdvicePage() {}

    public static void write(Advice advice, Path file) {
        AdviceSheet sheet = new AdviceSheet(advice, Integer.MAX_VALUE);
        AtomicFile.write(
                file,
                out -> out.write(Mustache.compiler()
                        .compile(HtmlReport.resource("advice.html"))
                        .execute(Map.of(
                                "title",
                                        "Advice for " + advice.request().input().name(),
                                "finding", sheet.headline(),
                                "style", HtmlReport.resource("report.css"),
                                "panels",
                                        List.of(
                                                panel(
                                                        "Your queries",
                                                        advice,
                                                        Contender::own,
                                                        advice.basis().ownFloor()),
                                                panel(
                                                        "Unseen queries",
                                                        advice,
                                                        Contender::unseen,
                                                        advice.basis().unseenFloor())),
                                "sections",
                                        sheet.sections().stream()
                                                .map(AdvicePage::section)
                                                .toList()))
                        .getBytes(UTF_8)));
    }

    private static Map<String, Object> panel(
            String name, Advice advice, Function<Contender, Contender.Figures> figures, double floor) {
        Map<String, Contender> named = AdviceSheet.contenders(advice);
        double most = named.values().stream()
                .mapToDouble(each -> figures.apply(each).measured().bytes())
                .max()
                .orElseThrow();
        List<Map<String, Object>> bars = new ArrayList<>();
        named.forEach((label, each) -> {
            Bill bill = figures.apply(each).measured();
            bars.add(bar(
                    label,
                    bill.bytes(),
                    most,
                    CostText.count(Math.round(bill.requests())) + " req.",
                    label.equals(advice.keep() ? "Present" : "Recommended")));
        });
        bars.add(bar("Floor", floor, most, "", false));
        return Map.of("name", name, "bars", bars);
    }

    private static Map<String, Object> bar(String label, double bytes, double most, String requests, boolean best) {
        return Map.of(
                "layout",
                label,
                "width",
                HtmlReport.share(bytes, most),
                "size",
                CostText.size(Math.round(bytes)),
                "requests",
                requests,
                "best",
                best);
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
