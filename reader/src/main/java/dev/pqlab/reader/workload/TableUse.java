package dev.pqlab.reader.workload;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.Conjuncts;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.sql.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One place where a statement reads the table, with the columns and conditions that have reached it so far. */
final class TableUse {
    private final Schema schema;
    private final Scope scope;
    private final Conjuncts filter = new Conjuncts();
    private final List<ColumnRef> outputs = new ArrayList<>();
    private boolean padded;

    TableUse(Schema schema) {
        this.schema = schema;
        scope = new Scope(List.of(new Scope.Member(schema, "")));
        IntStream.range(0, schema.sources()).forEach(scope::use);
    }

    VisibleColumns rows() {

        List<VisibleColumns.Field> fields = IntStream.range(0, schema.sources())
                .mapToObj(scope::use)
                .map(column -> new VisibleColumns.Field(
                        scope.nameOf(column), () -> outputs.add(column), Map.of(this, () -> column)))
                .toList();
        return new VisibleColumns(
                fields.subList(0, schema.size()), fields.subList(schema.size(), fields.size()), false);
    }

    /** Says that an outer join adds rows in which all the table's columns are null. */
    void pad() {
        padded = true;
    }

    /** Returns false if the condition must wait for an outer join, whose null rows it could choose. */
    boolean push(Condition condition, String sql) {
        if (padded && condition.judge(slot -> Zone.ONLY_NULLS) != Verdict.NO_ROWS) {
            return false;
        }
        filter.add(condition, sql);
        return true;
    }

    ScanSpec spec() {
        return scope.scan(filter.merged(), outputs);
    }
}
