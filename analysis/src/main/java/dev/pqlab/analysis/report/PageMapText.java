package dev.pqlab.analysis.report;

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

/** Draws what became of each page, one line for each column. */
final class PageMapText {
    /** Beyond this many pages, each mark stands for several, and shows the most that happened to any of them. */
    private static final int MOST_MARKS = 64;

    private PageMapText() {}

    static String legend() {
        return "%c skipped   %c read, no match   %c read, held matches   %c all rows match, not read"
                .formatted(
                        PageFate.SKIPPED.symbol(),
                        PageFate.READ.symbol(),
                        PageFate.MATCHED.symbol(),
                        PageFate.PROVEN.symbol());
    }

    /** A column's pages in file order. A row group whose pages were never listed shows as one bracketed mark. */
    static String of(Trace trace, String column) {
        Map<Place, String> groups =
                new TreeMap<>(Comparator.comparing(Place::file).thenComparingInt(Place::rowGroup));
        trace.skips().stream()
                .filter(skip -> skip.firstPage() == Part.NONE
                        && (skip.column() == null || skip.column().equals(column)))
                .forEach(skip -> groups.put(
                        new Place(skip.file(), skip.rowGroup()),
                        "["
                                + (skip.reason() == Skip.Reason.ALL_ROWS_MATCH ? PageFate.PROVEN : PageFate.SKIPPED)
                                        .symbol()
                                + "]"));
        trace.pages().stream()
                .filter(pages -> pages.column().equals(column))
                .forEach(pages -> groups.put(new Place(pages.file(), pages.rowGroup()), pages.fates()));
        String whole = String.join(" ", groups.values());
        return whole.length() <= MOST_MARKS ? whole : condensed(groups.values());
    }

    private record Place(String file, int rowGroup) {}

    /** Gives every row group the same width, so that skipped ones keep their share of the line. */
    private static String condensed(Collection<String> rowGroups) {
        List<String> groups = List.copyOf(rowGroups);
        PageFate[] marks = new PageFate[MOST_MARKS];
        Arrays.fill(marks, PageFate.SKIPPED);
        for (int group = 0; group < groups.size(); group++) {
            String fates = groups.get(group).replaceAll("[\\[\\]]", "");
            for (int page = 0; page < fates.length(); page++) {
                long parts = (long) groups.size() * fates.length();
                long part = (long) group * fates.length() + page;
                PageFate fate = PageFate.of(fates.charAt(page));
                for (int mark = (int) (part * MOST_MARKS / parts);
                        mark <= ((part + 1) * MOST_MARKS - 1) / parts;
                        mark++) {
                    marks[mark] = fate.compareTo(marks[mark]) > 0 ? fate : marks[mark];
                }
            }
        }
        return Arrays.stream(marks).map(fate -> String.valueOf(fate.symbol())).collect(Collectors.joining())
                + " (to scale)";
    }
}
