package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.seconds;
import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.analysis.document.NumberText.times;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.reader.cost.Bill;
import dev.pqlab.reader.cost.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The layouts side by side: what each reads and costs, and the size of its file. */
record AdviceComparison(Advice advice) {
    private static final String FLOOR = "Matching rows alone";

    /** One measure of every layout, and the least that any could reach. */
    private record Row(String label, Function<MeasuredLayout, @Nullable Object> cell, String floor) {
        Row(String label, Function<MeasuredLayout, @Nullable Object> cell) {
            this(label, cell, "");
        }
    }

    List<Block> tables() {
        return List.of(
                new Block.Section(
                        "The layouts on your queries",
                        charts(),
                        table(true, advice.basis().ownFloor())),
                new Block.Section(
                        "The layouts on other values",
                        Block.text(
                                "These are your queries with other values in their filters. The search never saw them, so they show whether the gain lasts."),
                        table(false, advice.basis().unseenFloor())));
    }

    private Block table(boolean ofUser, double floor) {
        Function<MeasuredLayout, MeasuredLayout.Figures> figures =
                ofUser ? MeasuredLayout::own : MeasuredLayout::unseen;
        Function<MeasuredLayout, Usage> measured = figures.andThen(MeasuredLayout.Figures::measured);
        Function<MeasuredLayout, Bill> bill = each -> advice.billOf(each, ofUser);
        String scaled = advice.basis().sampledRows() == advice.basis().tableRows() ? "" : ", scaled up";
        List<Row> rows = new ArrayList<>(List.of(
                new Row("Bytes measured" + scaled, measured.andThen(usage -> size(usage.bytes())), size(floor)),
                new Row(
                        "Bytes predicted beforehand",
                        figures.andThen(own -> own.predicted() == null
                                ? null
                                : size(own.predicted().bytes()))),
                new Row(
                        "Gain in bytes",
                        measured.andThen(
                                usage -> times(measured.apply(advice.present()).bytes(), usage.bytes()))),
                new Row("Requests", measured.andThen(usage -> Math.round(usage.requests())))));
        if (bill.apply(advice.present()).cpuSeconds() != null) {
            rows.add(new Row(Estimates.CPU, bill.andThen(each -> seconds(each.cpuSeconds()))));
        }
        rows.add(new Row(Estimates.WAIT, bill.andThen(each -> seconds(each.waitSeconds()))));
        rows.add(new Row(Estimates.DOLLARS, bill.andThen(Estimates::dollars)));
        if (ofUser) {
            rows.add(new Row("Size of the table", each -> size(each.fileBytes())));
            rows.add(new Row("Change in size", each -> each.candidate() == null ? null : change(each)));
        }
        DataTable<Row> table = new DataTable<>(rows).text("For one run", Row::label);
        advice.distinctLayouts()
                .forEach((name, layout) -> table.figure(name, row -> row.cell().apply(layout)));
        return table.figure(FLOOR, Row::floor);
    }

    private String change(MeasuredLayout layout) {
        double before = (double) advice.present().fileBytes();
        return String.format(Locale.ROOT, "%+.0f%%", 100 * ((double) layout.fileBytes() - before) / before);
    }

    private Block charts() {
        return new Block.Charts(List.of(
                chart("Your queries", MeasuredLayout::own, advice.basis().ownFloor()),
                chart(
                        "With other values",
                        MeasuredLayout::unseen,
                        advice.basis().unseenFloor())));
    }

    private Block.Chart chart(String whose, Function<MeasuredLayout, MeasuredLayout.Figures> figures, double floor) {
        double most = Collections.max(advice.layouts().values().stream()
                .map(each -> figures.apply(each).measured().bytes())
                .toList());
        List<Block.ChartBar> bars = new ArrayList<>();
        advice.distinctLayouts().forEach((name, each) -> {
            Usage usage = figures.apply(each).measured();
            boolean chosen = each.equals(advice.recommended());
            bars.add(new Block.ChartBar(name, usage.bytes(), most, Math.round(usage.requests()), chosen));
        });
        bars.add(new Block.ChartBar(FLOOR, floor, most, null, false));
        return new Block.Chart(whose + ": bytes measured", bars);
    }
}
