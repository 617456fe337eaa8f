package dev.pqlab.core.sql;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Term;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a statement can name. Each gets a slot when it is first used. The sources of each table are
 * numbered on from those of the table before.
 */
public final class Scope {

    private final List<Member> members;
    private final List<Column> columns = new ArrayList<>();
    private final Map<Integer, Integer> slotOfSource = new LinkedHashMap<>();

    /** The qualifier is the table's name or alias, which may precede a column's. */
    public record Member(Schema schema, String qualifier) {}

    public Scope(List<Member> members) {
        this.members = members;
    }

    private int firstSource(int member) {
        return members.stream()
                .limit(member)
                .mapToInt(before -> before.schema().sources())
                .sum();
    }

    private IntStream named(@Nullable String qualifier) {
        return IntStream.range(0, members.size())
                .filter(member ->
                        qualifier == null || members.get(member).qualifier().equalsIgnoreCase(qualifier));
    }

    boolean isQualifier(String name) {
        return named(name).findAny().isPresent();
    }

    /** The columns of one table, or of all of them. */
    List<ColumnRef> star(@Nullable String qualifier) {
        return named(qualifier)
                .flatMap(member -> IntStream.range(
                                0, members.get(member).schema().size())
                        .map(column -> firstSource(member) + column))
                .mapToObj(this::use)
                .toList();
    }

    /** The column that the parts of a dotted name stand for. A stored column hides {@code _row}. */
    Optional<ColumnRef> find(List<String> parts) {
        if (parts.size() > 1 && isQualifier(parts.get(0))) {
            Optional<ColumnRef> qualified = find(parts.get(0), parts.subList(1, parts.size()));
            if (qualified.isPresent()) {
                return qualified;
            }
        }
        return find(null, parts);
    }

    private Optional<ColumnRef> find(@Nullable String qualifier, List<String> parts) {
        String name = String.join(".", parts);
        int[] having = named(qualifier)
                .filter(member -> members.get(member).schema().find(parts).isPresent())
                .toArray();
        if (having.length > 1) {
            throw new BadRequestException("column \"%s\" is ambiguous; write %2$s.%1$s or %3$s.%1$s"
                    .formatted(
                            name,
                            members.get(having[0]).qualifier(),
                            members.get(having[1]).qualifier()));
        }
        if (having.length == 1) {
            return Optional.of(use(firstSource(having[0])
                    + members.get(having[0]).schema().find(parts).orElseThrow()));
        }
        return name.equalsIgnoreCase(ScanSpec.ROW_COLUMN.name()) && members.size() == 1
                ? Optional.of(use(ScanSpec.ROW_NUMBER))
                : Optional.empty();
    }

    BadRequestException unknown(List<String> parts) {
        boolean qualified = parts.size() > 1 && isQualifier(parts.get(0));
        List<Schema> schemas = named(qualified ? parts.get(0) : null)
                .mapToObj(member -> members.get(member).schema())
                .toList();
        return new Schema(
                        schemas.stream()
                                .flatMap(schema -> schema.columns().stream())
                                .toList(),
                        schemas.stream()
                                .flatMap(schema -> schema.fields().stream())
                                .toList())
                .unknown(String.join(".", parts.subList(qualified ? 1 : 0, parts.size())));
    }

    public ColumnRef use(int source) {
        int slot = slotOfSource.computeIfAbsent(source, unused -> {
            columns.add(source == ScanSpec.ROW_NUMBER ? ScanSpec.ROW_COLUMN : columnAt(source));
            return columns.size() - 1;
        });
        return new ColumnRef(slot, columns.get(slot).type());
    }

    private Column columnAt(int source) {
        int member =
                named(null).filter(index -> firstSource(index) <= source).max().orElseThrow();
        return members.get(member).schema().column(source - firstSource(member));
    }

    public String nameOf(ColumnRef column) {
        return columns.get(column.slot()).name();
    }

    public ScanSpec scan(List<ScanSpec.Conjunct> filter, List<? extends Term> outputs) {
        Set<Integer> slots =
                outputs.stream().flatMap(term -> term.slots().stream().boxed()).collect(Collectors.toUnmodifiableSet());
        return new ScanSpec(List.copyOf(columns), List.copyOf(slotOfSource.keySet()), filter, slots);
    }
}
