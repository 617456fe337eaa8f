package dev.pqlab.analysis.report;

import static dev.pqlab.core.text.Plurals.counted;
import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Companions;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.PartitionKey;
import dev.pqlab.writer.order.RowOrder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A layout in words. */
final class LayoutText {
    private LayoutText() {}

    /** The present layout goes by the name of its table. */
    static String of(Advice advice, MeasuredLayout measured) {
        return measured.candidate() == null ? advice.request().input().name() : of(measured.layout());
    }

    static String of(List<PartitionKey> keys) {
        return keys.stream().map(PartitionKey::spelling).collect(Collectors.joining(", "));
    }

    static String of(Layout layout) {
        StringJoiner text = new StringJoiner("; ");
        if (!layout.splitting().partitionBy().isEmpty()) {
            text.add("partitions by " + of(layout.splitting().partitionBy()));
        }
        Optional.ofNullable(layout.splitting().fileBytes())
                .ifPresent(bytes -> text.add("files of " + NumberText.size(bytes)));
        text.add(layout.order().spelling().words());
        if (layout.order() instanceof RowOrder.ByTree tree) {
            text.add(counted(tree.tree().rowGroups()[tree.tree().leaves() - 1] + 1L, "row group"));
        } else if (layout.rowGroupRows() != null) {
            text.add("row groups of " + counted(layout.rowGroupRows(), "row"));
        }
        if (layout.pageRows() != null) {
            text.add("pages of " + counted(layout.pageRows(), "row"));
        }
        text.add(requireNonNull(layout.fileSettings().codec()).label());
        settingsOf(layout.settings()).forEach(text::add);
        if (layout.int96AsMicros()) {
            text.add("INT96 as microseconds");
        }
        Map<String, List<String>> columns = new TreeMap<>();
        new TreeMap<>(layout.columns())
                .forEach((name, settings) -> settingsOf(settings)
                        .forEach(setting -> columns.computeIfAbsent(setting, unused -> new ArrayList<>())
                                .add(name)));
        columns.forEach((setting, names) -> text.add(setting + " for " + String.join(", ", names)));
        Companions beside = layout.companions();
        if (!beside.bitmapIndexes().isEmpty()) {
            text.add("bitmap indexes on " + String.join(", ", beside.bitmapIndexes()));
        }
        Optional.ofNullable(beside.cube())
                .ifPresent(cube -> text.add("a cube of aggregates by " + String.join(", ", cube.by())));
        beside.copies()
                .forEach(copy -> text.add("a copy " + copy.order().spelling().words()));
        return text.toString();
    }

    private static Stream<String> settingsOf(ColumnSettings settings) {
        String rate = settings.bloomFpp() == null
                ? ""
                : " with "
                        + BigDecimal.valueOf(settings.bloomFpp())
                                .movePointRight(2)
                                .round(new MathContext(2))
                                .stripTrailingZeros()
                                .toPlainString()
                        + "% false positives";
        return Stream.of(
                        settings.encoding() == null
                                ? ""
                                : settings.encoding().label().replace('_', ' ') + " encoding",
                        Boolean.TRUE.equals(settings.bloom()) ? "bloom filter" + rate : "")
                .filter(words -> !words.isEmpty());
    }
}
