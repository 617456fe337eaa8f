package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.report.CostText.size;
import static dev.pqlab.analysis.report.CostText.times;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.reader.cost.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The table that sets the layouts side by side: what each reads and costs, and the size of its file. */
final class AdviceComparison {
    private final Advice advice;
    private final Map<String, MeasuredLayout> named;
    private final List<List<String>> rows = new ArrayList<>();

    private AdviceComparison(Advice advice) {
        this.advice = advice;
        named = AdviceSheet.contenders(advice);
    }

    static AdviceSheet.Section of(Advice advice) {
        AdviceComparison table = new AdviceComparison(advice);
        table.add("", table.named.keySet().stream(), "Floor");
        table.addQueries("Your queries: ", MeasuredLayout::own, advice.basis().ownFloor());
        table.addQueries(
                "Unseen queries: ", MeasuredLayout::unseen, advice.basis().unseenFloor());
        table.addFileSizes();
        return new AdviceSheet.Section("What the workload reads", List.of(), table.rows, Set.of(0), "");
    }

    private void addQueries(String whose, Function<MeasuredLayout, MeasuredLayout.Figures> figures, double floor) {
        Function<MeasuredLayout, Usage> measured = figures.andThen(MeasuredLayout.Figures::measured);
        Pricing pricing = advice.pricing();
        add(
                whose + "bytes predicted",
                each -> Optional.ofNullable(figures.apply(each).predicted())
                        .map(usage -> size(usage.bytes()))
                        .orElse("-"));
        add(
                whose + (advice.basis().isWhole() ? "bytes measured" : "bytes measured, scaled up"),
                named.values().stream().map(each -> size(measured.apply(each).bytes())),
                size(floor));
        add(
                whose + "requests",
                each -> CostText.count(Math.round(measured.apply(each).requests())));
        if (pricing.requestCost() > 0) {
            add(whose + "cost", each -> size(pricing.of(measured.apply(each))));
        }
        double present = pricing.of(measured.apply(advice.present()));
        add(whose + "gain", each -> times(present, pricing.of(measured.apply(each))));
    }

    private void addFileSizes() {
        add("File size", each -> size(each.fileBytes()));
        add(
                "Change in file size",
                each -> each.candidate() == null
                        ? "-"
                        : change((double) advice.present().fileBytes(), (double) each.fileBytes()));
    }

    private static String change(double before, double after) {
        return String.format(Locale.ROOT, "%+.0f%%", 100 * (after - before) / before);
    }

    private void add(String label, Function<MeasuredLayout, String> cell) {
        add(label, named.values().stream().map(cell), "");
    }

    private void add(String label, Stream<String> cells, String floor) {
        rows.add(Stream.of(Stream.of(label), cells, Stream.of(floor))
                .flatMap(part -> part)
                .toList());
    }
}
