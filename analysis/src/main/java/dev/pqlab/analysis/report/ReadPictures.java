package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.count;
import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.core.text.Plurals.counted;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.analysis.document.DataRenderer;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.analysis.experiment.PageStrip;
import dev.pqlab.reader.log.PageFate;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** The data from which the page's script draws the pages and the requests of any one query and reader. */
final class ReadPictures {
    private static final int MOST_MARKS = 300;
    private static final int LONGEST_CONDITIONS = 300;

    private final Findings findings;

    /** Each list of places, and each sentence, is stored once and referred to by its number. */
    private final Map<List<String>, Integer> places = new LinkedHashMap<>();

    private final Map<PageStrip.Outcome, Integer> outcomes = new LinkedHashMap<>();

    private ReadPictures(Findings findings) {
        this.findings = findings;
    }

    static String json(Findings findings) {
        ReadPictures pictures = new ReadPictures(findings);
        List<Object> layouts = findings.experiment().layouts().keySet().stream()
                .map(pictures::layout)
                .toList();
        return DataRenderer.json(new TreeMap<>(Map.of(
                "layouts", layouts,
                "places", List.copyOf(pictures.places.keySet()),
                "outcomes",
                        pictures.outcomes.keySet().stream()
                                .map(outcome -> List.of(outcome.fate().name().toLowerCase(Locale.ROOT), words(outcome)))
                                .toList())));
    }

    private Object layout(String name) {
        Map<String, Object> reads = new TreeMap<>();
        findings.logs().forEach((read, log) -> {
            if (read.layout().equals(name)) {
                reads.put(
                        read.query() + " " + read.reader(),
                        new TreeMap<>(Map.of(
                                "cost", CostText.brief(log.trace().total()),
                                "notes",
                                        log.trace().notes().stream()
                                                .map(note -> StringUtils.capitalize(note) + ".")
                                                .toList(),
                                "strips",
                                        requireNonNull(findings.pages().get(read)).stream()
                                                .map(this::strip)
                                                .toList(),
                                "lanes",
                                        lanes(log.trace(), findings.stored(name).fileBytes()))));
            }
        });
        return new TreeMap<>(
                Map.of("name", name, "hasPages", findings.stored(name).profile().hasParquet(), "reads", reads));
    }

    /** Its cells come in runs, each as the number of an outcome and a length. */
    private Object strip(PageStrip strip) {
        List<List<Integer>> runs = new ArrayList<>();
        for (int from = 0, to = 0; from < strip.cells().size(); from = to) {
            PageStrip.Outcome outcome = strip.cells().get(from);
            while (to < strip.cells().size() && strip.cells().get(to).equals(outcome)) {
                to++;
            }
            runs.add(List.of(outcomes.computeIfAbsent(outcome, unused -> outcomes.size()), to - from));
        }
        return new TreeMap<>(Map.of(
                "column",
                strip.column(),
                "caption",
                count(strip.pages() - strip.read()) + " of " + count(strip.pages()) + " skipped",
                "places",
                places.computeIfAbsent(strip.places(), unused -> places.size()),
                "runs",
                runs));
    }

    private static String words(PageStrip.Outcome outcome) {
        String filter = StringUtils.abbreviate(String.join(" AND ", outcome.conditions()), LONGEST_CONDITIONS);
        if (outcome.reason() != null) {
            return "Skipped: " + whySkipped(outcome.reason(), filter.isEmpty() ? "the filter" : filter) + ".";
        }
        if (filter.isEmpty()) {
            return outcome.fate() == PageFate.READ
                    ? "Read, but none of its rows matches."
                    : outcome.fate() == PageFate.MATCHED
                            ? "Read, since the query needs its rows."
                            : "Not read: all its rows match.";
        }
        return switch (outcome.fate()) {
            case MATCHED -> "Read: some of its rows match " + filter + ".";
            case PROVEN -> "Not read: min and max prove that all its rows match " + filter + ".";
            case READ, SKIPPED -> "Read for nothing: none of its rows matches " + filter + ".";
        };
    }

    private static String whySkipped(Skip.Reason reason, String filter) {
        return switch (reason) {
            case PARTITION -> "its partition cannot match " + filter;
            case FILE_STATISTICS -> "by the min and max of its file, no row can match " + filter;
            case ROW_GROUP_STATISTICS -> "by the min and max of its row group, no row can match " + filter;
            case PAGE_INDEX -> "by the min and max in the page index, none of its rows can match " + filter;
            case DICTIONARY -> "no value in the row group's dictionary matches " + filter;
            case BLOOM_FILTER -> "the row group's bloom filter has no value for " + filter;
            case ROW_POSITION -> "it has none of the row numbers that match " + filter;
            case ALL_ROWS_MATCH -> "min and max prove that all its rows match " + filter;
            case NO_MATCHES -> "the filter was applied first, and none of its rows matches " + filter;
            case CUBE, OTHER_COPY -> "a cube or a copy was read instead";
            case LIMIT -> "the query's LIMIT was already reached";
            case LIBRARY -> "parquet-java ruled it out for " + filter;
        };
    }

    /** One for the layout's own files, end to end, and one for each other file that was read. */
    private static List<Object> lanes(Trace trace, Map<String, Long> fileBytes) {
        Map<String, Long> starts = new HashMap<>();
        long tableBytes = 0;
        for (Map.Entry<String, Long> file : fileBytes.entrySet()) {
            starts.put(file.getKey(), tableBytes);
            tableBytes += file.getValue();
        }
        Map<String, List<Request>> byLane = trace.requests().stream()
                .collect(Collectors.groupingBy(
                        request -> starts.containsKey(request.file()) ? "" : request.file(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<Object> lanes = new ArrayList<>();
        for (Map.Entry<String, List<Request>> lane : byLane.entrySet()) {
            List<Request> requests = lane.getValue();
            ToLongFunction<Request> offset = request -> starts.getOrDefault(request.file(), 0L) + request.offset();
            int step = (requests.size() + MOST_MARKS - 1) / MOST_MARKS;
            lanes.add(new TreeMap<>(Map.of(
                    "title",
                    lane.getKey().isEmpty() ? "The table" : lane.getKey(),
                    "caption",
                    size(bytesOf(requests)) + " in " + counted(requests.size(), "request"),
                    // Another file's footer is at its end, and is always read.
                    "bytes",
                    lane.getKey().isEmpty() ? tableBytes : endOf(requests, offset),
                    "marks",
                    IntStream.iterate(0, from -> from < requests.size(), from -> from + step)
                            .mapToObj(from ->
                                    mark(requests.subList(from, Math.min(requests.size(), from + step)), offset))
                            .toList())));
        }
        return lanes;
    }

    /** For some requests in a row: where they start and end, how many they are, their bytes, and what they are mainly for. */
    private static List<Object> mark(List<Request> requests, ToLongFunction<Request> offset) {
        List<Part> parts =
                requests.stream().flatMap(request -> request.parts().stream()).toList();
        Part main = parts.stream()
                .filter(part -> part.purpose() == Purpose.DATA)
                .findFirst()
                .orElse(requests.get(0).mainPart());
        return List.of(
                requests.stream().mapToLong(offset).min().orElseThrow(),
                endOf(requests, offset),
                requests.size(),
                bytesOf(requests),
                main.purpose().label(),
                requireNonNullElse(main.column(), ""));
    }

    private static long bytesOf(List<Request> requests) {
        return requests.stream().mapToLong(Request::length).sum();
    }

    private static long endOf(List<Request> requests, ToLongFunction<Request> offset) {
        return requests.stream()
                .mapToLong(request -> offset.applyAsLong(request) + request.length())
                .max()
                .orElseThrow();
    }
}
