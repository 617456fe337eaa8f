package dev.pqlab.analysis.report;

import dev.pqlab.analysis.document.Block;
import dev.pqlab.reader.log.PageFate;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Draws what became of each page. If pages outnumber the marks, each mark shows the most that happened to any of its pages. */
final class PageMapText {
    /** Where a map is shown. A page has room for each page of a row group that was skipped whole. */
    enum Medium {
        TERMINAL(64),
        PAGE(240);

        private final int mostMarks;

        Medium(int mostMarks) {
            this.mostMarks = mostMarks;
        }
    }

    private PageMapText() {}

    /** The map of each column that a read needed. */
    static Block.PageMap of(String title, Trace trace, Medium medium) {
        return new Block.PageMap(
                title,
                StringUtils.defaultIfEmpty(CostText.pagesRead(trace.total()), "A row file has no pages to skip."),
                trace.columns().keySet().stream()
                        .map(column -> new Block.ColumnPages(column, of(trace, column, medium)))
                        .filter(pages -> !pages.marks().isEmpty())
                        .toList());
    }

    /** A column's pages in file order. A row group whose pages were never listed shows as one bracketed mark. */
    static String of(Trace trace, String column, Medium medium) {
        Map<Place, String> groups =
                new TreeMap<>(Comparator.comparing(Place::file).thenComparingInt(Place::rowGroup));
        trace.skips().stream()
                .filter(skip -> skip.firstPage() == Part.NONE
                        && (skip.column() == null || skip.column().equals(column)))
                .forEach(skip -> {
                    PageFate fate = skip.reason() == Skip.Reason.ALL_ROWS_MATCH ? PageFate.PROVEN : PageFate.SKIPPED;
                    int pages = medium == Medium.TERMINAL
                            ? 1
                            : skip.pages()
                                    / (skip.column() == null ? trace.columns().size() : 1);
                    groups.put(
                            new Place(skip.file(), skip.rowGroup()),
                            "[" + String.valueOf(fate.symbol()).repeat(Math.max(1, pages)) + "]");
                });
        trace.pages().stream()
                .filter(pages -> pages.column().equals(column))
                .forEach(pages -> groups.put(new Place(pages.file(), pages.rowGroup()), pages.fates()));
        String whole = String.join(" ", groups.values());
        return whole.length() <= medium.mostMarks ? whole : condensed(groups.values(), medium.mostMarks);
    }

    private record Place(String file, int rowGroup) {}

    /** Gives every row group the same width, so that skipped ones keep their share of the line. */
    private static String condensed(Collection<String> rowGroups, int mostMarks) {
        List<String> groups = List.copyOf(rowGroups);
        PageFate[] marks = new PageFate[mostMarks];
        Arrays.fill(marks, PageFate.SKIPPED);
        for (int group = 0; group < groups.size(); group++) {
            String fates = groups.get(group).replaceAll("[\\[\\]]", "");
            for (int page = 0; page < fates.length(); page++) {
                long parts = (long) groups.size() * fates.length();
                long part = (long) group * fates.length() + page;
                PageFate fate = PageFate.of(fates.charAt(page));
                for (int mark = (int) (part * mostMarks / parts);
                        mark <= ((part + 1) * mostMarks - 1) / parts;
                        mark++) {
                    marks[mark] = fate.compareTo(marks[mark]) > 0 ? fate : marks[mark];
                }
            }
        }
        return Arrays.stream(marks).map(fate -> String.valueOf(fate.symbol())).collect(Collectors.joining())
                + Block.ColumnPages.TO_SCALE;
    }
}
