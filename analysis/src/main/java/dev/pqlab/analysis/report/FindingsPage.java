package dev.pqlab.analysis.report;

import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.Cell;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.analysis.document.PageRenderer;
import dev.pqlab.analysis.experiment.Experiment.Read;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.profile.ColumnProfile;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An experiment's page: all that the terminal shows, then pictures of any one read, and a table for each query. */
public final class FindingsPage {
    /** A layout loses a query when it fetches this many times what the best layout does with the same reader. */
    private static final double LOSER_FACTOR = 2;

    private static final int MOST_QUERIES_UNFOLDED = 6;

    private final Findings findings;
    private final FindingsFigures figures;
    private final List<String> layouts;
    private final List<String> readers;

    private FindingsPage(Findings findings) {
        this.findings = findings;
        figures = new FindingsFigures(findings);
        layouts = List.copyOf(findings.experiment().layouts().keySet());
        readers = findings.experiment().readers().stream()
                .map(ReaderProfile::name)
                .toList();
    }

    public static String html(Findings findings) {
        return PageRenderer.page(
                findings.experiment().title(), "Written by pqlab run", new FindingsPage(findings).blocks());
    }

    private List<Block> blocks() {
        Map<String, String> queries = new LinkedHashMap<>();
        findings.experiment().queries().forEach((name, statement) -> queries.put(name, statement.sql()));
        List<String> ablestFirst = findings.experiment().readers().stream()
                .sorted(Comparator.comparingInt(
                        reader -> -reader.engine().techniques().size()))
                .map(ReaderProfile::name)
                .toList();
        List<Block> blocks = new ArrayList<>(FindingsReport.blocks(findings));
        blocks.add(new Block.Heading("What one query read"));
        blocks.add(new Block.ReadExplorer(queries, ablestFirst, ReadPictures.json(findings)));
        blocks.add(new Block.Section("What each layout stores", sizes()));
        blocks.add(new Block.Heading("Each query"));
        blocks.add(Block.text((ranksLayouts()
                        ? "★ marks the layout that fetches least with a reader. ▲ marks one that fetches at least twice that. "
                        : "")
                + "A heading sorts its table."));
        queries.forEach(
                (name, sql) -> blocks.add(query(name, sql, ranksLayouts() && queries.size() <= MOST_QUERIES_UNFOLDED)));
        return blocks;
    }

    /** An experiment with views says for itself what is set against what. */
    private boolean ranksLayouts() {
        return findings.experiment().views().isEmpty() && layouts.size() > 1;
    }

    /** A row for all that is stored, and one for each column, with a cell for each layout. */
    private Block sizes() {
        long largestFile = layouts.stream()
                .mapToLong(layout -> findings.written(layout).storedBytes())
                .max()
                .orElseThrow();
        long largest = figures.columnsOf(layouts)
                .mapToLong(ColumnProfile::storedBytes)
                .max()
                .orElse(0);
        List<@Nullable Object> whole = new ArrayList<>(List.of("In all"));
        for (String layout : layouts) {
            Findings.Written written = findings.written(layout);
            whole.add(size(
                    written.storedBytes(),
                    largestFile,
                    String.join(", ", findings.stored(layout).profile().formatTitles())
                            + (written.besideBytes() == 0
                                    ? ""
                                    : ", with " + NumberText.size(written.besideBytes())
                                            + " of indexes, cube or copies")));
        }
        List<List<@Nullable Object>> rows = new ArrayList<>(List.of(whole));
        for (String name : figures.columnsOf(layouts)
                .filter(column -> column.chunks() > 0)
                .map(column -> column.column().name())
                .distinct()
                .toList()) {
            List<@Nullable Object> row = new ArrayList<>(List.of(name));
            layouts.forEach(layout -> row.add(figures.column(layout, name)
                    .map(column -> size(column, largest))
                    .orElse(null)));
            rows.add(row);
        }
        return DataTable.ofRows(
                rows, Stream.concat(Stream.of("Column"), layouts.stream()).toArray(String[]::new));
    }

    private static Cell size(ColumnProfile column, long largest) {
        return size(
                column.storedBytes(),
                largest,
                String.join(" + ", column.encodings()) + ", " + String.join(" + ", column.codecs()));
    }

    private static Cell size(long bytes, long largest, String how) {
        return new Cell(
                bytes, NumberText.size(bytes), false, false, Cell.Bar.of((double) bytes, (double) largest, how));
    }

    private Block query(String name, String sql, boolean open) {
        List<Read> reads = readers.stream()
                .flatMap(reader -> layouts.stream().map(layout -> new Read(name, layout, reader)))
                .toList();
        DataTable<Read> grid =
                new DataTable<>(reads).text("Layout", Read::layout).text("Reader", Read::reader);
        if (ranksLayouts()) {
            grid.figure("Against the best", this::againstTheBest);
        }
        BigDecimal weight =
                BigDecimal.valueOf(findings.experiment().weight(name)).stripTrailingZeros();
        String title = name + (weight.compareTo(BigDecimal.ONE) == 0 ? "" : " (weight " + weight.toPlainString() + ")");
        return new Block.Folded(title, sql, open, List.of(figures.withCosts(grid, CostText.USUAL)));
    }

    private Cell againstTheBest(Read read) {
        long least = Collections.min(layouts.stream()
                .map(layout -> findings.bytes(new Read(read.query(), layout, read.reader())))
                .toList());
        double ratio = (double) findings.bytes(read) / (double) Math.max(1, least);
        String mark = ratio >= LOSER_FACTOR ? "▲ " : findings.bytes(read) == least ? "★ " : "";
        return new Cell(ratio, mark + NumberText.times(ratio, 1), true, ratio >= LOSER_FACTOR, null);
    }
}
