package dev.pqlab.reader.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.function.Types;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.vector.Variants;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Unites the column of the files so far with that of one more file. A conflict is reported, and leaves the earlier type
 * in place.
 */
public record ColumnUnion(String file, Consumer<String> conflicts) {

    public Column unite(Column before, Column next) {
        return unite(before, next, "it");
    }

    private Column unite(Column before, Column next, String subject) {
        if (before.equals(next)) {
            return before;
        }
        if (before.isAlwaysNull() || next.isAlwaysNull()) {
            return (next.isAlwaysNull() ? before : next.named(before.name())).orNull();
        }
        if (before.shape().meaning() != next.shape().meaning()) {
            return conflict(before, subject, next.type(), before.type());
        }
        return before.type().shape() == null ? flat(before, next, subject) : nested(before, next, subject);
    }

    private Column conflict(Column before, String subject, Object found, Object earlier) {
        conflicts.accept("%s is %s in %s, but %s in the files before it; read those files apart, or give them one type"
                .formatted(subject, found, file, earlier));
        return before;
    }

    private Column flat(Column before, Column next, String subject) {
        ColumnType united = Types.common(before.type(), next.type()).orElse(null);
        if (united == null) {
            return conflict(before, subject, next.type(), before.type());
        }
        if (!Objects.equals(otherMeaning(before), otherMeaning(next))) {
            return conflict(
                    before,
                    subject,
                    requireNonNullElse(otherMeaning(next), next.type()),
                    requireNonNullElse(otherMeaning(before), before.type()));
        }
        if ((lacksZone(before) || lacksZone(next)) && united.utc()) {
            return conflict(before, subject, zoneOf(next), zoneOf(before));
        }
        // A float of 32 bits would round the integers and decimals of the other files.
        if (united.equals(ColumnType.FLOAT)
                && (next.type().isExactNumber() || before.type().isExactNumber())) {
            united = ColumnType.DOUBLE;
        }
        return new Column(before.name(), united, before.nullable() || next.nullable(), storage(before, next, united));
    }

    /** The logical type of bytes that are not text, such as a geometry or an interval. */
    private static @Nullable Object otherMeaning(Column column) {
        return column.type().equals(ColumnType.BINARY) ? column.annotation() : null;
    }

    /** INT96 cannot say whether it has a zone. */
    private static boolean lacksZone(Column column) {
        return column.type().kind() == ColumnType.Kind.TIMESTAMP
                && !column.type().utc()
                && !column.isInt96();
    }

    private static String zoneOf(Column column) {
        return lacksZone(column) ? "a timestamp without a zone" : "a timestamp with a zone";
    }

    /** Null for the usual storage of the united type. */
    private static @Nullable Type storage(Column before, Column next, ColumnType united) {
        // Spark reads no other storage of nanoseconds, and no other reaches as many years.
        if ((before.isInt96() || next.isInt96()) && !lacksZone(before) && !lacksZone(next)) {
            return before.isInt96() ? before.parquetType() : next.parquetType();
        }
        // A fixed length, say, holds for the folder only if it holds for every file.
        boolean alike = united.equals(before.type())
                && united.equals(next.type())
                && before.parquetType() instanceof PrimitiveType one
                && next.parquetType() instanceof PrimitiveType other
                && one.getPrimitiveTypeName() == other.getPrimitiveTypeName()
                && one.getTypeLength() == other.getTypeLength()
                && Objects.equals(before.annotation(), next.annotation());
        return alike ? before.parquetType() : null;
    }

    private Column nested(Column before, Column next, String subject) {
        Shape.Role role = before.shape().meaning();
        List<Column> earlier = before.parts();
        List<Column> later = next.parts();
        List<Column> parts;
        if (role == Shape.Role.VARIANT) {
            parts = before.shape().children().equals(next.shape().children()) ? earlier : Variants.PARTS;
        } else if (role == Shape.Role.STRUCT) {
            parts = fields(earlier, later);
        } else if (earlier.size() == later.size()) {
            parts = IntStream.range(0, earlier.size())
                    .mapToObj(index -> unitePart(earlier.get(index), later.get(index)))
                    .toList();
        } else {
            return conflict(before, subject, "another kind of map", role);
        }
        Column united = before;
        if (!parts.equals(earlier)) {
            Column rebuilt =
                    Column.nested(before.name(), role, before.shape().repetition() == Shape.Repetition.OPTIONAL, parts);
            Type.ID id =
                    before.parquetType() == null ? null : before.parquetType().getId();
            Type stored = requireNonNull(rebuilt.parquetType());
            united = new Column(
                    before.name(),
                    rebuilt.type(),
                    before.nullable(),
                    id == null ? stored : stored.withId(id.intValue()));
        }
        return next.nullable() ? united.orNull() : united;
    }

    private Column unitePart(Column before, Column next) {
        return unite(before, next, "its field " + before.name());
    }

    /** Fields are united by name, and new ones go last. */
    private List<Column> fields(List<Column> earlier, List<Column> later) {
        List<String> names = earlier.stream().map(Column::name).toList();
        List<String> ownNames = later.stream().map(Column::name).toList();
        List<Column> added = new ArrayList<>(later);
        List<Column> united = new ArrayList<>();
        for (Column field : earlier) {
            int place = Schema.placeOf(field.name(), ownNames, names);
            united.add(place < 0 ? field.orNull() : unitePart(field, later.get(place)));
            added.removeIf(other -> place >= 0 && other.equals(later.get(place)));
        }
        added.forEach(field -> united.add(field.orNull()));
        return united;
    }
}
