package dev.pqlab.writer;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.text.JavaValues;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchBuilder;
import dev.pqlab.core.vector.BatchSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table whose rows are lists of Java objects, one for each column. */
public final class JavaRows implements BatchSource {
    private static final long NO_PASS_YET = -1;

    private final Schema schema;
    private final Iterable<? extends List<? extends @Nullable Object>> rows;
    private final AtomicLong rowsOfFirstPass = new AtomicLong(NO_PASS_YET);

    /** The rows are iterated once for each pass, so they need not be in memory, and must be the same each time. */
    public JavaRows(Schema schema, Iterable<? extends List<? extends @Nullable Object>> rows) {
        if (schema.size() == 0 || Set.copyOf(schema.names()).size() < schema.size()) {
            throw new BadRequestException("a table needs columns, each with a name of its own: " + schema.names());
        }
        this.schema = schema;
        this.rows = rows;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public void forEach(Consumer<Batch> consumer) {
        BatchBuilder batch = new BatchBuilder(schema.types());
        long number = 0;
        for (List<? extends @Nullable Object> row : rows) {
            number++;
            if (row.size() != schema.size()) {
                throw new BadRequestException(
                        "row " + number + " has " + row.size() + " values for " + schema.size() + " columns");
            }
            for (int index = 0; index < schema.size(); index++) {
                batch.column(index).append(valueOf(schema.column(index), row.get(index), number));
            }
            batch.endRow();
            if (batch.size() == Batch.ROWS) {
                consumer.accept(batch.view());
                batch.clear();
            }
        }
        long first = rowsOfFirstPass.compareAndExchange(NO_PASS_YET, number);
        if (first != NO_PASS_YET && first != number) {
            throw new BadRequestException(
                    "the rows were " + first + " at first and are " + number + " now; each iterator() must start anew");
        }
        if (batch.size() > 0) {
            consumer.accept(batch.view());
        }
    }

    private static @Nullable Value valueOf(Column column, @Nullable Object object, long row) {
        Value value = object == null ? null : JavaValues.valueOf(column.type(), object);
        if (value == null && (object != null || !column.nullable())) {
            String problem = object == null
                    ? "it is required, and the value is null"
                    : "%s, which takes a %s, cannot hold the %s %s as it is"
                            .formatted(
                                    column.type(),
                                    JavaValues.classOf(column.type()).getSimpleName(),
                                    object.getClass().getSimpleName(),
                                    object);
            throw new BadRequestException("row " + row + ", column " + column.name() + ": " + problem);
        }
        return value;
    }
}
