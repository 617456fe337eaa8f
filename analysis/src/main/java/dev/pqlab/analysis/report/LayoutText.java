package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.Curve;
import dev.pqlab.writer.order.RowOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A layout in words. */
final class LayoutText {
    private LayoutText() {}

    static String order(RowOrder order) {
        if (order instanceof RowOrder.ByTree tree) {
            return "a cut tree of " + CostText.count((long) tree.tree().leaves()) + " leaves"
                    + (tree.orderBy() == null ? "" : ", each sorted by " + tree.orderBy());
        }
        if (order instanceof RowOrder.AlongCurve along) {
            return (along.curve() == Curve.HILBERT ? "Hilbert order on " : "Z-order on ") + along.orderBy();
        }
        return order instanceof RowOrder.Sorted sorted ? "sorted by " + sorted.orderBy() : "the rows as they come";
    }

    static String of(Layout layout) {
        StringJoiner text = new StringJoiner("; ").add(order(layout.order()));
        if (layout.order() instanceof RowOrder.ByTree tree) {
            text.add(CostText.count(tree.tree().rowGroups()[tree.tree().leaves() - 1] + 1L) + " row group(s)");
        } else if (layout.rowGroupRows() != null) {
            text.add("row groups of " + CostText.count((long) layout.rowGroupRows()));
        }
        if (layout.pageRows() != null) {
            text.add("pages of " + CostText.count((long) layout.pageRows()));
        }
        text.add(requireNonNull(layout.fileSettings().codec()).label());
        Map<String, List<String>> columns = new TreeMap<>();
        new TreeMap<>(layout.columns())
                .forEach((name, settings) -> Stream.of(
                                settings.encoding() == null
                                        ? null
                                        : settings.encoding().label() + " encoding",
                                settings.bloom() == null ? null : "bloom filter")
                        .filter(Objects::nonNull)
                        .forEach(setting -> columns.computeIfAbsent(setting, unused -> new ArrayList<>())
                                .add(name)));
        columns.forEach((setting, names) -> text.add(setting + " for " + String.join(", ", names)));
        return text.toString();
    }
}
