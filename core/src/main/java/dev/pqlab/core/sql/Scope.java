package dev.pqlab.core.sql;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Term;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/** The columns that a statement can name. Each gets a slot when it is first used. */
final class Scope {
    private static final Column ROW_NUMBER = new Column("_row", ColumnType.BIGINT, false);

    private final Schema schema;
    private final String qualifier;
    private final List<Column> columns = new ArrayList<>();
    private final Map<Integer, Integer> slotOfSource = new LinkedHashMap<>();

    /** The qualifier is the table's name or alias, which may precede a column's. */
    Scope(Schema schema, String qualifier) {
        this.schema = schema;
        this.qualifier = qualifier;
    }

    Schema schema() {
        return schema;
    }

    boolean isQualifier(String name) {
        return qualifier.equalsIgnoreCase(name);
    }

    /** The column that the parts of a dotted name stand for. A stored column hides {@code _row}. */
    Optional<ColumnRef> find(List<String> parts) {
        if (parts.size() > 1 && isQualifier(parts.get(0))) {
            Optional<ColumnRef> qualified = find(String.join(".", parts.subList(1, parts.size())));
            if (qualified.isPresent()) {
                return qualified;
            }
        }
        return find(String.join(".", parts));
    }

    private Optional<ColumnRef> find(String name) {
        OptionalInt index = schema.find(name);
        if (index.isPresent()) {
            return Optional.of(use(index.getAsInt()));
        }
        return name.equalsIgnoreCase(ROW_NUMBER.name()) ? Optional.of(use(ScanSpec.ROW_NUMBER)) : Optional.empty();
    }

    BadRequestException unknown(List<String> parts) {
        boolean qualified = parts.size() > 1 && isQualifier(parts.get(0));
        return schema.unknown(String.join(".", parts.subList(qualified ? 1 : 0, parts.size())));
    }

    ColumnRef use(int source) {
        int slot = slotOfSource.computeIfAbsent(source, unused -> {
            columns.add(source == ScanSpec.ROW_NUMBER ? ROW_NUMBER : schema.column(source));
            return columns.size() - 1;
        });
        return new ColumnRef(slot, columns.get(slot).type());
    }

    String nameOf(ColumnRef column) {
        return columns.get(column.slot()).name();
    }

    ScanSpec scan(List<ScanSpec.Conjunct> filter, List<? extends Term> outputs) {
        Set<Integer> slots =
                outputs.stream().flatMap(term -> term.slots().stream().boxed()).collect(Collectors.toUnmodifiableSet());
        return new ScanSpec(List.copyOf(columns), List.copyOf(slotOfSource.keySet()), filter, slots);
    }
}
