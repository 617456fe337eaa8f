package dev.pqlab.analysis.experiment;

import dev.pqlab.analysis.config.TakesOrders;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.ValueEncoding;
import dev.pqlab.writer.order.OrderKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lists of settings, of which every combination is a layout. The orders of all kinds are alternatives. */
final class GridEntry implements TakesOrders {
    /** Among the keys to sort by, this stands for the order in which the rows come. */
    private static final String AS_IS = "as-is";

    private static final int MOST_LAYOUTS = 256;
    private static final int LONGEST_PART_OF_NAME = 60;

    public @Nullable List<Integer> rowGroupRows;
    public @Nullable List<Integer> pageRows;
    public @Nullable List<String> codec;
    public @Nullable List<String> encoding;

    private final Map<OrderKind, List<Object>> orderValues = new EnumMap<>(OrderKind.class);

    /** One choice along one dimension: its part of a layout's name, and the order or setting that it makes. */
    private record Choice(String name, UnaryOperator<Layout> apply) {}

    @Override
    public Class<?> typeFor(OrderKind kind) {
        return kind.valueType.arrayType();
    }

    @Override
    public void add(OrderKind kind, Object values) {
        orderValues.put(kind, Arrays.asList((Object[]) values));
    }

    private static Choice order(OrderKind kind, Object value) {
        return kind == OrderKind.SORT && value.equals(AS_IS)
                ? new Choice(AS_IS, layout -> layout)
                : new Choice(kind.prefix + "-" + value, layout -> layout.withOrder(kind.of(value)));
    }

    /** The layouts, each named after its choices in the dimensions that have more than one. */
    Map<String, Experiment.Target> targets() {
        List<Choice> orders = new ArrayList<>();
        orderValues.forEach((kind, values) -> orders.addAll(choices(values, value -> order(kind, value))));
        List<List<Choice>> dimensions = List.of(
                orders,
                choices(rowGroupRows, rows -> new Choice("groups-" + rows, layout -> layout.withRowGroupRows(rows))),
                choices(pageRows, rows -> new Choice("pages-" + rows, layout -> layout.withPageRows(rows))),
                choices(codec, name -> new Choice(name, layout -> layout.withCodec(Codec.named(name)))),
                choices(
                        encoding,
                        name -> new Choice(
                                name,
                                layout -> layout.withSettings(ColumnSettings.encodedAs(ValueEncoding.named(name))))));
        if (dimensions.stream()
                        .mapToDouble(dimension -> Math.max(1, dimension.size()))
                        .reduce(1, (a, b) -> a * b)
                > MOST_LAYOUTS) {
            throw new BadRequestException("the grid has more than the limit of " + MOST_LAYOUTS + " layouts");
        }
        Map<String, Layout> layouts = Map.of("", Layout.of(FileFormat.PARQUET));
        for (List<Choice> dimension : dimensions) {
            layouts = dimension.isEmpty() ? layouts : cross(layouts, dimension);
        }
        Map<String, Experiment.Target> targets = new LinkedHashMap<>();
        layouts.forEach((joined, layout) -> {
            String name = joined.isEmpty() ? "grid" : joined.substring(1);
            targets.put(name, new Experiment.Target(name + ".parquet", layout, List.of(), null));
        });
        return targets;
    }

    private static Map<String, Layout> cross(Map<String, Layout> layouts, List<Choice> dimension) {
        Map<String, Layout> crossed = new LinkedHashMap<>();
        layouts.forEach((name, layout) -> dimension.forEach(choice -> {
            String words = choice.name()
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^a-z0-9_]+", "-")
                    .replaceFirst("-$", "");
            String base = dimension.size() == 1
                    ? name
                    : name + "_" + words.substring(0, Math.min(words.length(), LONGEST_PART_OF_NAME));
            crossed.put(
                    crossed.containsKey(base) ? base + "-" + (crossed.size() + 1) : base,
                    choice.apply().apply(layout));
        }));
        return crossed;
    }

    private static <T> List<Choice> choices(@Nullable List<T> values, Function<T, Choice> choice) {
        if (values != null
                && (values.isEmpty()
                        || values.stream().filter(Objects::nonNull).distinct().count() < values.size())) {
            throw new BadRequestException("a list in the grid is empty, has a gap or repeats a value: " + values);
        }
        return values == null ? List.of() : values.stream().map(choice).toList();
    }
}
