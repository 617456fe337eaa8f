package dev.pqlab.analysis.document;

import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.reader.log.PageFate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A part of a document. All its text is plain, and each renderer escapes it. */
public sealed interface Block
        permits DataTable,
                Block.Lead,
                Block.Heading,
                Block.Text,
                Block.Code,
                Block.Section,
                Block.Folded,
                Block.Charts,
                Block.PageMaps,
                Block.ReadExplorer {
    /** The blocks within this one. */
    default List<Block> blocks() {
        return List.of();
    }

    static Text text(String... lines) {
        return new Text(List.of(lines));
    }

    /** The result in a sentence or two. */
    record Lead(String text) implements Block {}

    record Heading(String text) implements Block {}

    record Text(List<String> lines) implements Block {}

    /** Lines to be copied and run as they are. A page gives them a button for that. */
    record Code(String text) implements Block {}

    /** Blocks that belong together, under a title that may be empty. */
    record Section(String title, List<Block> blocks) implements Block {
        public Section(String title, Block... blocks) {
            this(title, List.of(blocks));
        }
    }

    /** Tables about one query, which the reader can unfold and sort. Only a page shows it. */
    record Folded(String title, String sql, boolean open, List<Block> blocks) implements Block {}

    /** Bar charts side by side. Only a page shows them. */
    record Charts(List<Chart> charts) implements Block {}

    record Chart(String title, List<ChartBar> bars) {}

    record ChartBar(String label, String text, Cell.Bar bar, boolean best) {
        /** A bar for some bytes, on a scale that ends at the most. */
        public ChartBar(String label, double bytes, double most, @Nullable Long requests, boolean best) {
            this(
                    label,
                    NumberText.size(bytes),
                    Cell.Bar.of(bytes, most, requests == null ? "" : counted(requests, "request")),
                    best);
        }
    }

    /** What some reads did with the pages of each column. */
    record PageMaps(List<PageMap> maps) implements Block {}

    record PageMap(String title, String caption, List<ColumnPages> columns) {}

    /** The marks are {@link PageFate#symbol}s, among other characters that only a terminal shows. */
    record ColumnPages(String column, String marks) {
        /** The name of each mark's fate. */
        public List<String> fates() {
            return marks.replace(TO_SCALE, "")
                    .chars()
                    .boxed()
                    .flatMap(mark -> Stream.of(PageFate.values()).filter(fate -> fate.symbol() == mark))
                    .map(fate -> fate.name().toLowerCase(Locale.ROOT))
                    .toList();
        }

        /** Follows marks of which each stands for several pages. */
        public static final String TO_SCALE = " (each mark is several pages)";
    }

    /** The pages and requests of a read that the reader chooses, which a script draws from the JSON. Only a page shows it. */
    record ReadExplorer(Map<String, String> sqlOfQuery, List<String> readers, String json) implements Block {}
}
