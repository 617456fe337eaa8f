package dev.pqlab.analysis;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.ValueEncoding;
import dev.pqlab.writer.order.CutTree;
import dev.pqlab.writer.order.OrderKind;
import dev.pqlab.writer.order.RowOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded layouts for a random table, drawn from all that the writer can do. */
record RandomLayouts(Schema schema, Random random) {
    /** Successive numbers give each kind of order in turn, so that a few seeds reach all of them. */
    Layout draw(long number) {
        Layout layout = Layout.of(FileFormat.PARQUET)
                .withOrder(order(Math.floorMod(number, OrderKind.values().length + 1)))
                .withPageRows(1 + random.nextInt(300))
                .withRowGroupRows(500 + random.nextInt(3000));
        for (Column column : schema.columns()) {
            ColumnSettings settings;
            do {
                settings = new ColumnSettings(
                        oneOf(Codec.values()), null, oneOf(ValueEncoding.values()), random.nextInt(3) == 0, null);
            } while (!TableWriter.allows(column, settings));
            layout = layout.withColumn(column.name(), settings);
        }
        return random.nextBoolean() ? layout : layout.withFileRows(700 + random.nextInt(3000));
    }

    private RowOrder order(int kind) {
        List<String> names = new ArrayList<>(schema.names());
        Collections.shuffle(names, random);
        String keys = names.get(0) + oneOf(new String[] {"", " DESC", " NULLS FIRST"}) + ", " + names.get(1);
        if (kind == OrderKind.values().length) {
            return new RowOrder.ByTree(new CutTree(tree(4).toList()), random.nextBoolean() ? keys : null);
        }
        OrderKind chosen = OrderKind.values()[kind];
        return chosen.of(chosen.valueType == Long.class ? (Object) random.nextLong() : keys);
    }

    private Stream<String> tree(int depth) {
        if (depth == 0) {
            return Stream.of(random.nextInt(3) == 0 ? "row group" : "page");
        }
        String test = random.nextBoolean() ? "id < " + random.nextInt(9000) : "c" + random.nextInt(6) + " IS NULL";
        return Stream.of(Stream.of(test), tree(depth - 1), tree(random.nextInt(depth)))
                .flatMap(steps -> steps);
    }

    private <T> T oneOf(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
