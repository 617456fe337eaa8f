package dev.pqlab.reader.table;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Literal;
import dev.pqlab.core.function.Casts;
import dev.pqlab.core.function.Functions;
import dev.pqlab.core.function.Operators;
import dev.pqlab.core.function.Types;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.LogEntry;
import dev.pqlab.reader.snapshot.TableSchema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * The slots of a table's scan, as one of its files fills them. Partition values and missing columns become constants, and
 * narrower columns are widened. Slots are added for what only the file's own scan needs.
 */
final class MemberSlots {
    private final DataFile file;
    private final Schema own;

    private final List<Column> columns;
    private final List<Integer> sources;

    /** How to compute each slot that the file cannot supply as it is. */
    private final Map<Integer, Expression> adapted = new HashMap<>();

    /** The file's first row has the given number in the table. */
    MemberSlots(ScanSpec spec, TableSchema table, DataFile file, Schema own, long firstRow) {
        this.file = file;
        this.own = own;

        columns = new ArrayList<>(spec.columns());
        sources = new ArrayList<>(spec.sources());
        for (int slot = 0; slot < spec.width(); slot++) {
            if (spec.isRowNumber(slot)) {
                adapted.put(slot, Operators.add(position(), Literal.of(BigDecimal.valueOf(firstRow))));
            } else {
                fill(slot, table, spec.sources().get(slot));
            }
        }
    }

    private void fill(int slot, TableSchema table, int source) {
        Column wanted = columns.get(slot);
        LogEntry entry = file.contents().entry();
        Optional<Literal> fixed = entry == null ? Optional.empty() : entry.constant(wanted.name());
        OptionalInt place = fixed.isPresent() ? OptionalInt.empty() : table.placeIn(own, source);
        sources.set(slot, place.orElse(0));
        if (place.isEmpty()) {
            adapted.put(
                    slot,
                    fixed.or(() -> entry == null ? Optional.empty() : entry.initialDefault(wanted.name()))
                            .orElseGet(() ->
                                    valueInPath(wanted, source < table.schema().size(), file)));
        } else if (!holdAlike(own.column(place.getAsInt()).type(), wanted.type())) {
            columns.set(slot, own.column(place.getAsInt()));
            ColumnRef stored = new ColumnRef(slot, columns.get(slot).type());
            // A table that declares microseconds may have files of INT96, which counts nanoseconds.
            adapted.put(
                    slot,
                    stored.type().scale() > wanted.type().scale()
                            ? Casts.cast(stored, wanted.type())
                            : Types.widen(stored, wanted.type()));
        }
        if (entry != null) {
            entry.inherited(wanted.name(), this::position)
                    .ifPresent(otherwise ->
                            adapted.put(slot, Functions.call("coalesce", List.of(valueOf(slot, wanted), otherwise))));
        }
    }

    private static boolean holdAlike(ColumnType stored, ColumnType wanted) {
        return Types.holdAlike(stored, wanted) || (stored.isBytes() && wanted.equals(ColumnType.UUID));
    }

    private Expression valueOf(int slot, Column wanted) {
        return adapted.getOrDefault(slot, new ColumnRef(slot, wanted.type()));
    }

    /** A partition's value, or null for a column that the file does not have in its path. */
    static Literal valueInPath(Column column, boolean isOutermost, DataFile file) {
        String value = isOutermost ? file.partitions().get(column.name()) : null;
        return value == null
                ? new Literal(column.type(), null)
                : (Literal) Casts.cast(Literal.of(value), column.type());
    }

    /** A row's place in the file. */
    ColumnRef position() {
        if (!sources.contains(ScanSpec.ROW_NUMBER)) {
            columns.add(ScanSpec.ROW_COLUMN);
            sources.add(ScanSpec.ROW_NUMBER);
        }
        return new ColumnRef(sources.indexOf(ScanSpec.ROW_NUMBER), ColumnType.BIGINT);
    }

    /** The values of all of a schema's columns and fields. They get slots of their own, unless the scan has them. */
    List<Expression> valuesOf(Schema keys) {
        List<Expression> values = new ArrayList<>();
        for (int source = 0; source < keys.sources(); source++) {
            Column key = keys.column(source);
            int slot = columns.stream().map(Column::name).toList().indexOf(key.name());
            if (slot < 0 || sources.get(slot) == ScanSpec.ROW_NUMBER) {
                slot = columns.size();
                columns.add(key);
                sources.add(0);
                fill(slot, TableSchema.declared(keys), source);
            }
            values.add(valueOf(slot, key));
        }
        return values;
    }

    Map<Integer, Expression> adapted() {
        return adapted;
    }

    /** The file's own scan, which gives what it takes to compute some of the table's slots. */
    ScanSpec scanFor(List<ScanSpec.Conjunct> filter, Set<Integer> outputs) {
        Set<Integer> needed = new HashSet<>();
        outputs.forEach(
                slot -> valueOf(slot, columns.get(slot)).slots().stream().forEach(needed::add));
        return new ScanSpec(columns, sources, filter, needed);
    }
}
