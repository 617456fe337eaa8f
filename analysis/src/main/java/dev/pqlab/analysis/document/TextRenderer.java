package dev.pqlab.analysis.document;

import dev.pqlab.reader.log.PageFate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows blocks in a terminal, with an empty line between them. */
public final class TextRenderer {
    /** What the marks of a page map mean. */
    public static final String LEGEND =
            "%c skipped   %c read, no match   %c read, held matches   %c all rows match, not read"
                    .formatted(
                            PageFate.SKIPPED.symbol(),
                            PageFate.READ.symbol(),
                            PageFate.MATCHED.symbol(),
                            PageFate.PROVEN.symbol());

    private TextRenderer() {}

    public static String text(List<Block> blocks) {
        return blocks.stream()
                .map(TextRenderer::text)
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("\n"));
    }

    private static String text(Block block) {
        if (block instanceof DataTable<?> table) {
            TextGrid text = new TextGrid(table.columns());
            table.rows().forEach(row -> text.add(row.stream().map(Cell::text).toList()));
            return text.takeLines() + lines(table.ending().stream());
        }
        if (block instanceof Block.Section section) {
            return lines(Stream.of(section.title()).filter(title -> !title.isEmpty()))
                    + section.blocks().stream()
                            .map(TextRenderer::withinSection)
                            .collect(Collectors.joining())
                            .replaceFirst("\n\n\\z", "\n");
        }
        if (block instanceof Block.PageMaps pages) {
            return text(List.of(tableOf(pages), Block.text(LEGEND)));
        }
        if (block instanceof Block.Heading heading) {
            return lines(Stream.of("== " + heading.text() + " =="));
        }
        if (block instanceof Block.Lead lead) {
            return lines(Stream.of(lead.text()));
        }
        if (block instanceof Block.Code code) {
            return lines(code.text().lines());
        }
        // The other kinds are pictures, which only a page shows.
        return block instanceof Block.Text text ? lines(text.lines().stream()) : "";
    }

    private static Block tableOf(Block.PageMaps pages) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Block.PageMap map : pages.maps()) {
            String title = map.title();
            for (Block.ColumnPages column : map.columns()) {
                rows.add(List.of(title, column.column(), column.marks()));
                title = "";
            }
        }
        return DataTable.ofRows(rows, "Read", "Column", "Pages");
    }

    /** Code stays at the margin, so that it can be copied. */
    private static String withinSection(Block block) {
        return block instanceof Block.Code
                ? "\n" + text(block) + "\n"
                : text(block).indent(2).replaceAll("(?m)(?<! ) ++$", "");
    }

    private static String lines(Stream<String> lines) {
        return lines.map(line -> TextGrid.printable(line) + "\n").collect(Collectors.joining());
    }
}
