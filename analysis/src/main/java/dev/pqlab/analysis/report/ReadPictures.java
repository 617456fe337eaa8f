package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.analysis.document.DataRenderer;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.analysis.experiment.LayoutPages;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The data from which the page's script draws the page maps and the requests of any one query and reader. */
final class ReadPictures {
    private static final int MOST_REQUESTS = 300;

    private ReadPictures() {}

    static String json(Findings findings) {
        List<Object> layouts = new ArrayList<>();
        findings.experiment().layouts().forEach((name, target) -> {
            LayoutPages pages = findings.stored(name).pages();
            Map<String, Object> reads = new TreeMap<>();
            findings.logs().forEach((read, log) -> {
                if (read.layout().equals(name)) {
                    reads.put(
                            read.query() + " " + read.reader(),
                            new TreeMap<>(Map.of(
                                    "cost",
                                    CostText.brief(log.trace().total()),
                                    "pages",
                                    pages.fates(log.trace()),
                                    "requests",
                                    requests(log.trace(), pages))));
                }
            });
            layouts.add(new TreeMap<>(
                    Map.of("name", name, "bytes", pages.bytes(), "columns", pages.describe(), "reads", reads)));
        });
        Map<String, String> reasons = new TreeMap<>();
        Arrays.stream(Skip.Reason.values())
                .forEach(reason -> reasons.put(String.valueOf(LayoutPages.letterOf(reason)), reason.words()));
        return DataRenderer.json(new TreeMap<>(Map.of("layouts", layouts, "reasons", reasons)));
    }

    /** Each is its number, offset, length, purpose and column. Of very many, an even sample is kept. */
    private static List<List<Object>> requests(Trace trace, LayoutPages pages) {
        int step = trace.requests().size() / MOST_REQUESTS + 1;
        return IntStream.iterate(0, number -> number < trace.requests().size(), number -> number + step)
                .filter(number -> pages.holds(trace.requests().get(number)))
                .mapToObj(number -> {
                    Request request = trace.requests().get(number);
                    Part main = request.parts().stream()
                            .filter(part -> part.purpose() == Purpose.DATA)
                            .findFirst()
                            .orElse(request.mainPart());
                    return List.<Object>of(
                            number + 1,
                            pages.offsetOf(request),
                            request.length(),
                            main.purpose().label(),
                            requireNonNullElse(main.column(), ""));
                })
                .toList();
    }
}
