package dev.pqlab.writer;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.NestedEncoding;
import dev.pqlab.core.vector.Vector;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** Turns the INT96 timestamps of one column, at any depth, into microseconds in UTC. */
final class Int96AsMicros {
    private static final ColumnType MICROSECONDS = ColumnType.timestamp(6, true);
    private static final int NANOS_PER_MICRO = 1000;

    private final Column before;
    private final Column after;
    private final boolean changes;

    /** Leaves a column as it is if the change is not wanted, or it has no INT96 that is known to be in UTC. */
    Int96AsMicros(Column column, boolean wanted) {
        before = column;
        Type stored = column.parquetType();
        Shape shape = column.type().shape();
        changes = wanted && hasInt96(column, true);
        after = changes && stored != null
                ? new Column(
                        column.name(),
                        shape == null ? MICROSECONDS : ColumnType.nested(changed(shape, stored)),
                        column.nullable(),
                        changed(stored))
                : column;
    }

    /** Throws if a column has INT96 whose zone is unknown. Engines would read other times from a copy in UTC. */
    static void requireInstants(Column column) {
        if (hasInt96(column, false)) {
            throw new BadRequestException(
                    "column " + column.name() + " is INT96 that Spark did not write, so it is "
                            + "not known to be in UTC; leave the int96 setting out, and change the type where the table is written");
        }
    }

    private static boolean hasInt96(Column column, boolean utc) {
        return column.type().shape() == null
                ? column.isInt96() && column.type().utc() == utc
                : column.parts().stream().anyMatch(part -> hasInt96(part, utc));
    }

    private static boolean isInt96(Type stored) {
        return stored.isPrimitive() && stored.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96;
    }

    private static Shape changed(Shape shape, Type stored) {
        if (stored.isPrimitive()) {
            return isInt96(stored) ? Shape.leaf(shape.name(), shape.repetition(), MICROSECONDS) : shape;
        }
        List<Shape> children = IntStream.range(0, shape.children().size())
                .mapToObj(index -> changed(
                        shape.children().get(index), stored.asGroupType().getType(index)))
                .toList();
        return Shape.group(shape.name(), shape.repetition(), shape.role(), children);
    }

    private static Type changed(Type stored) {
        if (!stored.isPrimitive()) {
            return stored.asGroupType()
                    .withNewFields(stored.asGroupType().getFields().stream()
                            .map(Int96AsMicros::changed)
                            .toList());
        }
        if (!isInt96(stored)) {
            return stored;
        }
        Type micros = Types.primitive(PrimitiveTypeName.INT64, stored.getRepetition())
                .as(LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MICROS))
                .named(stored.getName());
        return stored.getId() == null ? micros : micros.withId(stored.getId().intValue());
    }

    Column column() {
        return after;
    }

    /** Throws if a value has nanoseconds. */
    Vector values(Vector values) {
        if (!changes) {
            return values;
        }
        return before.type().shape() == null
                ? divided(before.type(), values.flat())
                : nested((BytesVector) values.flat());
    }

    private LongVector divided(ColumnType type, FlatVector values) {
        LongVector nanos = (LongVector) values;
        LongVector micros = new LongVector(nanos.size());
        for (int row = 0; row < nanos.size(); row++) {
            long rest;
            if (nanos.isWide(row)) {
                BigInteger[] split = nanos.big(row).divideAndRemainder(BigInteger.valueOf(NANOS_PER_MICRO));
                micros.append(split[0]);
                rest = split[1].longValue();
            } else {
                micros.append(nanos.values()[row] / NANOS_PER_MICRO);
                rest = nanos.values()[row] % NANOS_PER_MICRO;
            }
            if (rest != 0) {
                throw new UnsupportedDataException(
                        "column " + before.name(),
                        ValueText.of(type, nanos, row) + " has nanoseconds, which microseconds cannot hold; "
                                + "write Parquet without \"int96: micros\"");
            }
        }
        micros.copyNulls(nanos);
        return micros;
    }

    private BytesVector nested(BytesVector values) {
        List<Shape.Leaf> from = before.shape().leaves();
        List<Shape.Leaf> to = after.shape().leaves();
        BytesVector out = new BytesVector(values.size());
        NestedEncoding built = new NestedEncoding();
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                out.appendNull();
                continue;
            }
            List<NestedEncoding.Entries> leaves =
                    NestedEncoding.read(from, values, row, NestedEncoding.emptyEntries(from));
            for (int leaf = 0; leaf < from.size(); leaf++) {
                NestedEncoding.Entries entries = leaves.get(leaf);
                FlatVector own = from.get(leaf).equals(to.get(leaf))
                        ? entries.values()
                        : divided(from.get(leaf).type(), entries.values());
                built.add(new NestedEncoding.Entries(entries.repetitions(), entries.definitions(), own));
            }
            built.moveTo(out);
        }
        return out;
    }
}
