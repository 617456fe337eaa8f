package dev.pqlab.analysis.rewrite;

import dev.pqlab.core.error.FailedCheckException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.function.Casts;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.RowDigest;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.format.csv.Inference;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableAccess;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.table.WholeTable;
import dev.pqlab.writer.CsvOutput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reads written CSV as someone would who gives no options. If that would silently change a column, the copy is refused,
 * unless the input's options name the column: then the user knows that it needs its type. If the reader would ask a
 * question instead, the copy stands, and a note passes the question on.
 */
record CsvReadBack(TableOpener tables, TableSource input, Path output, Progress progress) {
    /** The true answers to the reader's questions about which lines are rows. */
    private static final CsvOptions ANSWERS = CsvOptions.builder()
            .header(true)
            .skipAfterHeader(0)
            .keepBlankRows(true)
            .keepTotalRows(true)
            .build();

    /** The rows that such a reader finds, in the schema's own types, so that their digest can be compared. */
    WholeTable rowsOf(Path written, Schema schema) {
        CsvOptions options = CsvOptions.DEFAULT;
        Schema found;
        try {
            found = typesFound(written, options, schema);
        } catch (UnsupportedDataException question) {
            passOn(question, written);
            options = ANSWERS;
            found = typesFound(written, options, schema);
        }
        List<Integer> mustBeNull = new ArrayList<>();
        for (int index = 0; index < schema.size(); index++) {
            Column column = schema.column(index);
            ColumnType read = found.column(index).type();
            if (isSameKind(column.type(), read)) {
                continue;
            }
            if (input.csv().types().containsKey(column.name())) {
                input.notes()
                        .accept("column %s of the copy is read as %s unless --column-type is given"
                                .formatted(column.name(), read));
            } else if (read.equals(ColumnType.TEXT)) {
                mustBeNull.add(index);
            } else if (!read.isDated() || !printsAsWritten(written, options, schema, index)) {
                throw refusal(column, read);
            }
        }
        if (!mustBeNull.isEmpty()) {
            requireNulls(written, options, schema, mustBeNull);
        }
        return rows(written, options.withTypes(schema));
    }

    /** A column of a file that has no values in it is null under any type, so it is given its own. */
    private Schema typesFound(Path written, CsvOptions options, Schema schema) {
        TableAccess access = tables.access(Snapshot.of(written).readAs(options));
        try (Table table = access.openWhole()) {
            if (!table.schema().names().equals(schema.names())) {
                throw new FailedCheckException("%s was not written: read back, its columns are %s; rename them"
                        .formatted(output, table.schema().names()));
            }
            return new Schema(IntStream.range(0, schema.size())
                    .mapToObj(index -> (access.inference(index).basis() == Inference.Basis.NO_VALUES
                                    ? schema
                                    : table.schema())
                            .column(index))
                    .toList());
        }
    }

    /** Within a kind the reader loses no digit. What shows no type of its own comes back as the text that spells it. */
    private static boolean isSameKind(ColumnType own, ColumnType read) {
        if (!CsvOutput.showsItsType(own)) {
            return read.equals(ColumnType.TEXT) || read.equals(own);
        }
        return own.isNumber() ? read.isNumber() : own.kind() == read.kind() && own.utc() == read.utc();
    }

    /** Text that is taken for dates is unharmed if they print as that same text, or if the reader asks about them. */
    private boolean printsAsWritten(Path written, CsvOptions options, Schema schema, int column) {
        List<Column> others = new ArrayList<>(schema.columns());
        others.remove(column);
        try {
            RowDigest asDates = textDigest(rows(written, options.withTypes(new Schema(others))), column);
            return asDates.matches(textDigest(rows(written, options.withTypes(schema)), column));
        } catch (UnsupportedDataException question) {
            passOn(question, written);
            return true;
        }
    }

    private static RowDigest textDigest(WholeTable rows, int column) {
        ColumnRef values = new ColumnRef(column, rows.schema().column(column).type());
        List<Expression> text = List.of(Casts.cast(values, ColumnType.TEXT));
        RowDigest digest = new RowDigest();
        rows.forEach(batch -> digest.accept(new Evaluator(batch).project(text)));
        return digest;
    }

    /** A column that is taken for text is unharmed only if nothing is in it. */
    private void requireNulls(Path written, CsvOptions options, Schema schema, List<Integer> columns) {
        Schema asText = new Schema(columns.stream()
                .map(index -> new Column(schema.column(index).name(), ColumnType.TEXT, true))
                .toList());
        rows(written, options.withTypes(asText).withTypes(schema)).forEach(batch -> {
            for (int index : columns) {
                FlatVector values = batch.column(index).flat();
                if (!IntStream.range(0, batch.size()).allMatch(values::isNull)) {
                    throw refusal(schema.column(index), ColumnType.TEXT);
                }
            }
        });
    }

    private WholeTable rows(Path written, CsvOptions options) {
        return tables.rows(Snapshot.of(written).readAs(options), progress);
    }

    private void passOn(UnsupportedDataException question, Path written) {
        String asked = String.valueOf(question.getMessage()).replace(written.toString(), output.toString());
        input.notes().accept("reading the copy will need an option: " + asked);
    }

    private FailedCheckException refusal(Column column, ColumnType read) {
        String option = column.name() + (column.type().equals(ColumnType.TEXT) ? "=text" : "=TYPE");
        option = option.matches("[\\w=.-]+") ? option : "'" + option.replace("'", "'\\''") + "'";
        return new FailedCheckException(
                "%s was not written: CSV has no types, and column %s would be read back as %s, not %s; write Parquet, or pass --column-type %s both now and when you read it"
                        .formatted(output, column.name(), read, column.type(), option));
    }
}
