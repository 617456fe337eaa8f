package dev.pqlab.reader;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Determinacy;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.query.QueryRunner;
import dev.pqlab.reader.snapshot.Snapshots;
import dev.pqlab.reader.table.TableOpener;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A query's rows, in a form that compares with another engine's, and what they cost. */
public record Answer(List<List<Object>> rows, List<List<String>> text, Trace trace, Determinacy determinacy) {
    public static Answer of(Path table, String sql) {
        return of(table, sql, ReaderProfile.FULL);
    }

    public static Answer of(Path table, String sql, ReaderProfile reader) {
        return of(TableOpener.local(), TableSource.of(table), sql, reader);
    }

    public static Answer of(TableOpener tables, TableSource table, String sql, ReaderProfile reader) {
        return of(tables, List.of(table), sql, reader);
    }

    public static Answer of(TableOpener tables, List<TableSource> sources, String sql, ReaderProfile reader) {
        List<List<Object>> rows = new ArrayList<>();
        List<List<String>> text = new ArrayList<>();
        QueryRunner.Outcome outcome = new QueryRunner(tables)
                .run(SqlStatement.parse(sql), new Snapshots().of(sources), reader.engine(), query -> encoded -> {
                    Batch batch = encoded.flat();
                    List<ColumnType> types = query.resultSchema().types();
                    for (int row = 0; row < batch.size(); row++) {
                        rows.add(new ArrayList<>());
                        text.add(new ArrayList<>());
                        for (int column = 0; column < types.size(); column++) {
                            FlatVector values = batch.column(column).flat();
                            String spelled = values.isNull(row) ? null : ValueText.of(types.get(column), values, row);
                            text.get(text.size() - 1).add(spelled);
                            rows.get(rows.size() - 1)
                                    .add(
                                            spelled == null
                                                    ? null
                                                    : comparable(types.get(column), spelled, values.get(row)));
                        }
                    }
                });
        return new Answer(rows, text, outcome.trace(), outcome.determinacy());
    }

    private static Object comparable(ColumnType type, String text, Value value) {
        return switch (type.kind()) {
            case INTEGER, DECIMAL -> new BigDecimal(text);
            case FLOAT -> ((Value.Real) value).number();
            case DATE -> LocalDate.parse(text).atStartOfDay();
            case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T').replace("+00", ""));
            default -> text;
        };
    }

    /** The rows as {@code a|b;c|d}. */
    public String joined() {
        return text.stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
                .collect(Collectors.joining(";"));
    }

    public Long cost(Counter counter) {
        return trace.total().get(counter);
    }
}
