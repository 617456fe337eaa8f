package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.count;
import static dev.pqlab.analysis.document.NumberText.seconds;
import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.AdviceFiles;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.analysis.advise.PartitionAdvice;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.core.sql.Remark;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.cost.Bill;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.writer.order.RowOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Advice on one screen: what to do, what that saves, how to do it, and what gets worse. */
record AdviceSummary(Advice advice, AdviceFiles files) {
    private static final int MOST_LISTED = 3;

    List<Block> blocks() {
        List<Block> blocks = new ArrayList<>(List.of(new Block.Lead(advice.keep() ? toKeep() : toChange())));
        if (advice.isInDoubt()) {
            blocks.add(Block.text(
                    "Caution: %s%% of the workload was not understood in full, and could change this advice."
                            .formatted(Math.max(
                                    1, Math.round(100 * advice.basis().file().shareNotUnderstood())))));
        }
        if (!advice.keep()) {
            blocks.addAll(List.of(
                    Block.text("New layout: " + LayoutText.of(advice.best().layout()) + "."),
                    figures(),
                    payback(),
                    new ApplyingText(advice, files).section(),
                    worse()));
        }
        List<String> more = more();
        if (!more.isEmpty()) {
            blocks.add(new Block.Section("Also worth knowing", new Block.Text(more)));
        }
        return blocks;
    }

    private String toKeep() {
        Usage present = advice.present().own().measured();
        Usage best = advice.best().own().measured();
        RowOrder order = advice.present().layout().order();
        String lead = "Keep the present layout"
                + (order instanceof RowOrder.Sorted sorted ? ", in " + sorted.orderBy() + " order. " : ". ");
        if (advice.pricing().of(advice.best().usage())
                >= advice.pricing().of(advice.present().usage())) {
            return lead + "Your queries read " + size(present.bytes())
                    + " of it, and no layout that was tried is better.";
        }
        return lead
                + "Your queries read %s of it in %s. On the best other layout they read %s in %s. %s"
                        .formatted(
                                size(present.bytes()),
                                requests(present),
                                size(best.bytes()),
                                requests(best),
                                advice.isBestSlower()
                                        ? "But that would take the engine longer."
                                        : "That saves too little to be worth a rewrite.");
    }

    private static String requests(Usage usage) {
        return counted(Math.round(usage.requests()), "request");
    }

    private String toChange() {
        Usage present = advice.present().own().measured();
        Usage best = advice.best().own().measured();
        ReaderProfile reader = advice.request().goal().reader();
        String who = reader.engine().cpu() == null
                ? "reader " + reader.name()
                : reader.engine().title();
        return "Rewrite %s, and %s will %s for your queries."
                .formatted(
                        advice.request().input().name(),
                        who,
                        best.bytes() < present.bytes()
                                ? "read %s instead of %s".formatted(size(best.bytes()), size(present.bytes()))
                                : "make %s instead of %s"
                                        .formatted(requests(best), count(Math.round(present.requests()))));
    }

    private record Row(String label, Function<MeasuredLayout, String> figure) {}

    private Block figures() {
        Function<MeasuredLayout, Bill> bill = layout -> advice.billOf(layout, true);
        String how =
                advice.basis().sampledRows() == advice.basis().tableRows() ? "measured" : "scaled up from a sample";
        List<Row> rows = List.of(
                new Row(
                        "Bytes read, " + how,
                        layout -> size(layout.own().measured().bytes())),
                new Row(
                        "The same with other values in the filters",
                        layout -> size(layout.unseen().measured().bytes())),
                new Row(
                        "Requests",
                        layout -> count(Math.round(layout.own().measured().requests()))),
                new Row(
                        (bill.apply(advice.present()).cpuSeconds() == null ? "Wait on storage" : "Time on one thread")
                                + ", estimated",
                        layout -> seconds(bill.apply(layout).seconds())),
                new Row(
                        Estimates.DOLLARS + ", at the prices \""
                                + advice.request().goal().prices().name() + "\"",
                        layout -> Estimates.dollars(bill.apply(layout))),
                new Row("Size of the table", layout -> size(layout.fileBytes())));
        return new DataTable<>(rows)
                .text(
                        advice.basis().file().history().rate().isPresent()
                                ? "For one run of your whole history"
                                : "For one run of all your queries",
                        Row::label)
                .figure("Now", row -> row.figure().apply(advice.present()))
                .figure("New layout", row -> row.figure().apply(advice.best()));
    }

    private Block payback() {
        List<String> lines = new ArrayList<>();
        advice.runsToPay()
                .ifPresent(runs -> lines.add("The rewrite reads and writes %s. %s more than that."
                        .formatted(
                                size(advice.rewriteBytes()),
                                runs <= 1
                                        ? "One run of your queries saves"
                                        : counted((long) Math.ceil(runs), "run") + " of your queries save")));
        double dollars = advice.billOf(advice.present(), true).dollars()
                - advice.billOf(advice.best(), true).dollars();
        advice.basis()
                .file()
                .history()
                .rate()
                .filter(unused -> advice.savedBytes() > 0)
                .ifPresent(rate -> lines.add("At the rate of your query history, the new layout saves %s and %s a day."
                        .formatted(
                                size(advice.savedBytes() / rate.days()), NumberText.dollars(dollars / rate.days()))));
        return new Block.Text(lines);
    }

    private Block worse() {
        List<QueryChange> all = QueryChange.of(advice);
        List<QueryChange> worse = all.stream().filter(QueryChange::isWorse).toList();
        List<String> lines = new ArrayList<>(List.of(
                worse.isEmpty()
                        ? "No query costs more."
                        : "%s of your %s queries cost%s more%s"
                                .formatted(
                                        worse.size(),
                                        all.size(),
                                        worse.size() == 1 ? "s" : "",
                                        worse.size() > MOST_LISTED ? ". These lose most:" : ":")));
        worse.stream()
                .limit(MOST_LISTED)
                .forEach(change -> lines.addAll(List.of(
                        "Line " + change.lines().get(0) + ": " + change.briefSql(),
                        "  reads " + change.inWords() + ".")));
        long growth = advice.best().fileBytes() - advice.present().fileBytes();
        if (growth > advice.present().fileBytes() / 100) {
            lines.add("The table grows by " + size(growth) + ".");
        }
        if (advice.best().layout().int96AsMicros()) {
            lines.add(
                    "INT96 timestamps become microseconds in UTC. Spark and Trino see the same type, but DuckDB and pandas will see a time zone.");
        }
        return new Block.Section("What gets worse", new Block.Text(lines));
    }

    /** A line for each thing that the details go into. */
    private List<String> more() {
        List<String> lines = new ArrayList<>();
        Optional.ofNullable(advice.retyping())
                .ifPresent(found -> lines.add("With another type for %s, your queries would read %s."
                        .formatted(
                                String.join(" and ", found.columns().keySet()),
                                size(found.best().own().measured().bytes()))));
        Optional.ofNullable(advice.repartitioning())
                .ifPresent(found -> lines.add(
                        "With partitions by %s, your queries would read about %s. That layout is %s. The report says what you would give up."
                                .formatted(
                                        LayoutText.of(found.layout().splitting().partitionBy()),
                                        size(found.bytes()),
                                        files.repartitionedLayout())));
        Optional.ofNullable(advice.partitions())
                .map(PartitionAdvice::pqlabOnly)
                .ifPresent(found -> lines.add("With %s, your queries would read %s. Only pqlab can write that layout."
                        .formatted(
                                files.pqlabOnlyLayout(),
                                size(found.own().measured().bytes()))));
        Optional.ofNullable(advice.replicas())
                .ifPresent(found -> lines.add(
                        found.copies().size() == 1
                                ? "A second copy of the table would save too little."
                                : "With %d copies that take %s in all, your queries would read %s. Their layouts are %s and so on."
                                        .formatted(
                                                found.copies().size(),
                                                size(found.fileBytes()),
                                                size(found.own().bytes()),
                                                files.ofCopy(0).layout())));
        Engine engine = advice.request().goal().reader().engine();
        long partitionBytes = advice.recommended().fileBytes()
                / (advice.partitions() == null ? 1 : advice.partitions().count());
        if (engine.fetching().takesWhole(partitionBytes / 2)) {
            lines.add(
                    "%s fetches a file of up to %s whole, whatever it skips. Your files are about that small, so a few rows more or less can change these figures a lot."
                            .formatted(engine.title(), size((long)
                                    engine.fetching().wholeFile())));
        }
        List<Remark> remarks = advice.basis().file().remarks();
        List<Remark> missed =
                remarks.stream().filter(remark -> !remark.kind().isUnderstood()).toList();
        missed.stream()
                .limit(MOST_LISTED)
                .forEach(remark -> lines.add("Line " + remark.line() + " of your SQL: " + remark.text()));
        if (missed.size() > MOST_LISTED) {
            lines.add("In " + counted(missed.size() - MOST_LISTED, "more place") + ", the SQL was not understood.");
        }
        if (remarks.stream().anyMatch(remark -> remark.kind() == Remark.Kind.ASSUMED)) {
            lines.add(
                    "pqlab chose the values that your SQL leaves open, such as parameters. They are listed under \"Assumed\" in the report.");
        }
        return lines;
    }
}
