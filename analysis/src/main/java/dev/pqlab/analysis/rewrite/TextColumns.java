package dev.pqlab.analysis.rewrite;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.function.Casts;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A table whose binary and nested columns have become their text, which is all that CSV can hold of them. */
public record TextColumns(BatchSource table, List<Expression> columns) implements BatchSource {
    /** The table itself if it has no such column. */
    public static BatchSource of(BatchSource table) {
        List<ColumnType> types = table.schema().types();
        List<Expression> columns = IntStream.range(0, types.size())
                .mapToObj(slot -> Casts.cast(
                        new ColumnRef(slot, types.get(slot)),
                        types.get(slot).equals(ColumnType.BINARY)
                                        || types.get(slot).shape() != null
                                ? ColumnType.TEXT
                                : types.get(slot)))
                .toList();
        return columns.stream().allMatch(ColumnRef.class::isInstance) ? table : new TextColumns(table, columns);
    }

    @Override
    public Schema schema() {
        return new Schema(IntStream.range(0, columns.size())
                .mapToObj(index -> new Column(
                        table.schema().column(index).name(), columns.get(index).type(), true))
                .toList());
    }

    @Override
    public BatchSource population() {
        return new TextColumns(table.population(), columns);
    }

    @Override
    public void forEach(Consumer<Batch> consumer) {
        table.forEach(batch -> consumer.accept(new Evaluator(batch).project(columns)));
    }
}
