package dev.pqlab.analysis.document;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows blocks in a terminal, with an empty line between them. */
public final class TextRenderer {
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
                    + section.blocks().stream().map(TextRenderer::withinSection).collect(Collectors.joining());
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

    /** Code stays at the margin, so that it can be copied. */
    private static String withinSection(Block block) {
        return block instanceof Block.Code
                ? "\n" + text(block)
                : text(block).indent(2).replaceAll("(?m)(?<! ) ++$", "");
    }

    private static String lines(Stream<String> lines) {
        return lines.map(line -> TextGrid.printable(line) + "\n").collect(Collectors.joining());
    }
}
