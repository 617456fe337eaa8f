package dev.pqlab.core.function;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.NestedValues;
import dev.pqlab.core.vector.Variants;
import dev.pqlab.core.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts a nested value to a shape that holds all it does: more fields, wider leaves, or another way to store lists. */
record Reshape(Expression input, ColumnType type) implements Expression {
    @Override
    public List<Expression> inputs() {
        return List.of(input);
    }

    @Override
    public Vector evaluate(Evaluator rows) {
        Shape from = requireNonNull(input.type().shape());
        Shape to = requireNonNull(type.shape());
        NestedValues reader = new NestedValues(from);
        NestedValues writer = new NestedValues(to);
        Conversion conversion = conversion(from, to);
        BytesVector values = (BytesVector) rows.valuesOf(input).flat();
        BytesVector out = new BytesVector(values.size());
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                out.appendNull();
            } else {
                writer.append(conversion.of(reader.read(values, row)), out);
            }
        }
        return out;
    }

    @FunctionalInterface
    private interface Conversion {
        Object of(Object tree);

        default @Nullable Object orNull(@Nullable Object tree) {
            return tree == null ? null : of(tree);
        }
    }

    private static Conversion conversion(Shape from, Shape to) {
        // Only a leaf of the Null type stands for another role, and it has no value to convert.
        if (from.equals(to) || from.meaning() != to.meaning()) {
            return tree -> tree;
        }
        return switch (to.meaning()) {
            case LEAF -> tree -> widened((Value) tree, from.columnType(), to.columnType());
            case VARIANT ->
                from.children().equals(to.children()) ? tree -> tree : tree -> Variants.unshredded(from, tree);
            case LIST -> each(conversion(from.parts().get(0), to.parts().get(0)));
            case MAP ->
                each(fields(from, to, IntStream.range(0, to.parts().size()).toArray()));
            case STRUCT -> {
                List<String> names = from.parts().stream().map(Shape::name).toList();
                List<String> united = to.parts().stream().map(Shape::name).toList();
                yield fields(
                        from,
                        to,
                        united.stream()
                                .mapToInt(name -> Schema.placeOf(name, names, united))
                                .toArray());
            }
        };
    }

    private static Conversion each(Conversion item) {
        return tree -> NestedValues.items(tree).stream()
                .<@Nullable Object>map(item::orNull)
                .toList();
    }

    /** Each field comes from a place among the old ones, or is null if that is negative. */
    private static Conversion fields(Shape from, Shape to, int[] places) {
        List<Conversion> conversions = IntStream.range(0, places.length)
                .<Conversion>mapToObj(index -> places[index] < 0
                        ? tree -> tree
                        : conversion(from.parts().get(places[index]), to.parts().get(index)))
                .toList();
        return tree -> {
            List<@Nullable Object> fields = new ArrayList<>(places.length);
            for (int index = 0; index < places.length; index++) {
                fields.add(
                        places[index] < 0
                                ? null
                                : conversions
                                        .get(index)
                                        .orNull(NestedValues.items(tree).get(places[index])));
            }
            return fields;
        };
    }

    private static Value widened(Value value, ColumnType from, ColumnType to) {
        if (!(value instanceof Value.Exact exact) || Types.holdAlike(from, to)) {
            return value;
        }
        BigDecimal magnitude = Types.magnitude(from, exact.units());
        if (to.kind() != ColumnType.Kind.FLOAT) {
            return new Value.Exact(Types.units(to, magnitude, RoundingMode.UNNECESSARY));
        }
        Types.requireUnrounded("a nested field", magnitude);
        return new Value.Real(magnitude.doubleValue());
    }
}
