package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.seconds;
import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.analysis.document.NumberText.times;
import static dev.pqlab.analysis.report.RemarkText.lines;
import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.Gain;
import dev.pqlab.analysis.advise.PicturedScan;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.TextGrid;
import dev.pqlab.reader.cost.Bill;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.writer.order.RowOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why the recommendation is better: its gain step by step and query by query, and in pictures. */
record AdviceReasons(Advice advice, int mostListed) {

    Block gains() {
        double now = advice.present().own().measured().bytes();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        double left = now;
        for (Gain gain : advice.gains()) {
            rows.add(List.of(
                    titleOf(gain.step()),
                    signed(gain.savedBytes()),
                    size(left - gain.savedBytes()),
                    times(left, left - gain.savedBytes())));
            left -= gain.savedBytes();
        }
        List<String> lines = new ArrayList<>(
                List.of("Your queries read " + size(now) + " now. Each step is measured on top of those above it."));
        if (advice.gains().stream().anyMatch(gain -> gain.savedBytes() < 0)) {
            lines.add(
                    "A step with a minus sign reads more on its own. For example, larger files skip less until their rows are in order.");
        }
        if (advice.partitions() != null) {
            lines.add("The partitions stay as they are, so none of the gain is theirs.");
        }
        return new Block.Section(
                "Where the gain comes from",
                new Block.Text(lines),
                new DataTable<>(rows)
                        .text("Step", row -> row.get(0))
                        .figure("Saves", row -> row.get(1))
                        .figure("Left to read", row -> row.get(2))
                        .figure("Gain", row -> row.get(3)));
    }

    private String titleOf(Gain.Step step) {
        return switch (step) {
            case COMPACTION ->
                advice.partitions() == null ? "Writing one Parquet file" : "Joining the files of each partition";
            case CODEC_AND_ENCODINGS -> "Codec and encodings";
            case TIMESTAMP_STORAGE -> "Timestamps as microseconds, not INT96";
            case ORDER ->
                advice.best().layout().order() instanceof RowOrder.ByTree
                        ? "Grouping the rows by the tree"
                        : "Order of the rows";
            case BLOCK_SIZES -> "Sizes of row groups and pages";
            case BLOOM_FILTERS -> "Bloom filters";
        };
    }

    private static String signed(double bytes) {
        return (bytes < 0 ? "-" : "") + size(Math.abs(bytes));
    }

    Block queries() {
        List<QueryChange> changes = QueryChange.of(advice);
        Block table = new DataTable<>(changes.stream().limit(mostListed).toList())
                .text("Line", change -> lines(change.lines().stream(), 3))
                .text("Change", change -> change.isWorse() ? "worse" : change.loss() < 0 ? "better" : "none")
                .figure("Now", change -> brief(change.before()))
                .figure("New layout", change -> brief(change.after()))
                .text("Query", change -> changes.size() > mostListed ? change.briefSql() : TextGrid.sql(change.sql()))
                .outOf(changes.size());
        return new Block.Section(
                "Each query",
                Block.text(
                        "The bytes, requests and time are for one run, and the dollars for 1,000 runs.",
                        "The queries that read more bytes or take longer come first."),
                table);
    }

    private String brief(Usage scan) {
        Bill bill = advice.request().goal().billOf(scan);
        return "%s, %s, %s, %s"
                .formatted(
                        size(scan.bytes()),
                        counted(Math.round(scan.requests()), "request"),
                        seconds(bill.seconds()),
                        Estimates.dollars(bill));
    }

    /** Page maps of the heaviest queries, before and after. Empty if there are none. */
    List<Block> pictures() {
        List<QueryChange> changes = QueryChange.of(advice);
        List<Block> blocks = new ArrayList<>();
        for (PicturedScan scan : advice.pictures()) {
            List<Integer> lines = advice.basis().own().scans().get(scan.scan()).lines();
            QueryChange change = changes.stream()
                    .filter(each -> each.lines().equals(lines))
                    .findFirst()
                    .orElseThrow();
            String where = scan.partition().isEmpty() ? "" : ", in partition " + scan.partition();
            blocks.add(new Block.Folded(
                    "Line " + lines.get(0),
                    TextGrid.sql(change.sql()),
                    true,
                    List.of(
                            Block.text("One run reads " + change.inWords() + "."),
                            new Block.PageMaps(List.of(
                                    PageMapText.of("Now" + where, scan.present(), PageMapText.Medium.PAGE),
                                    PageMapText.of("New layout" + where, scan.best(), PageMapText.Medium.PAGE))))));
        }
        return blocks.isEmpty()
                ? blocks
                : List.of(new Block.Section("The pages that your heaviest queries read", blocks));
    }
}
