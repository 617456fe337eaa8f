package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.text.ValueJson;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.writer.CsvOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Prints an answer as it streams by. Nothing is printed before the first row or the end, so a failed query prints no
 * header.
 */
public abstract class AnswerPrinter implements Consumer<Batch> {
    final Schema schema;
    final Writer out;
    private boolean started;

    private AnswerPrinter(Schema schema, Writer out) {
        this.schema = schema;
        this.out = out;
    }

    public static AnswerPrinter of(OutputFormat format, Schema schema, Writer out) {
        return switch (format) {
            case TABLE -> new Text(schema, out);
            case CSV -> new Csv(schema, out);
            case JSON -> new Json(schema, out);
        };
    }

    abstract void start() throws IOException;

    abstract void print(Batch flat) throws IOException;

    abstract void end(Cost cost, double millis) throws IOException;

    @Override
    public final void accept(Batch batch) {
        try {
            startOnce();
            print(batch.flat());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the answer. Only JSON has a place for the cost and time. */
    public final void finish(Cost cost, double millis) throws IOException {
        startOnce();
        end(cost, millis);
    }

    private void startOnce() throws IOException {
        if (!started) {
            started = true;
            start();
        }
    }

    private static final class Text extends AnswerPrinter {
        /** Rows are held back this long, so that their columns line up. */
        private static final int ROWS_ALIGNED = 10_000;

        private final TextGrid grid;

        Text(Schema schema, Writer out) {
            super(schema, out);
            grid = new TextGrid(
                    schema.names(),
                    schema.types().stream().map(ColumnType::isNumber).toList());
        }

        @Override
        void start() {}

        @Override
        void print(Batch flat) throws IOException {
            for (int row = 0; row < flat.size(); row++) {
                List<String> cells = new ArrayList<>();
                for (int column = 0; column < schema.size(); column++) {
                    FlatVector values = flat.column(column).flat();
                    cells.add(
                            values.isNull(row)
                                    ? "NULL"
                                    : ValueText.of(schema.column(column).type(), values, row));
                }
                grid.add(cells);
            }
            if (grid.waitingRows() >= ROWS_ALIGNED) {
                out.write(grid.takeLines());
            }
        }

        @Override
        void end(Cost cost, double millis) throws IOException {
            out.write(grid.takeLines());
        }
    }

    private static final class Csv extends AnswerPrinter {
        private @Nullable CsvOutput csv;

        Csv(Schema schema, Writer out) {
            super(schema, out);
        }

        @Override
        void start() {
            csv = new CsvOutput(schema, out, Workers.allCores());
        }

        @Override
        void print(Batch flat) {
            requireNonNull(csv).accept(flat);
        }

        @Override
        void end(Cost cost, double millis) {}
    }

    private static final class Json extends AnswerPrinter {
        private @Nullable JsonGenerator generator;

        Json(Schema schema, Writer out) {
            super(schema, out);
        }

        @Override
        void start() throws IOException {
            generator = JsonTables.begin(schema.names(), out);
        }

        @Override
        void print(Batch flat) throws IOException {
            JsonGenerator json = requireNonNull(generator);
            for (int row = 0; row < flat.size(); row++) {
                json.writeStartArray();
                for (int column = 0; column < schema.size(); column++) {
                    ValueJson.write(
                            schema.column(column).type(), flat.column(column).flat(), row, json);
                }
                json.writeEndArray();
            }
        }

        @Override
        void end(Cost cost, double millis) throws IOException {
            JsonGenerator json = requireNonNull(generator);
            json.writeEndArray();
            JsonTables.writeCost(cost, json);
            json.writeNumberField("millis", BigDecimal.valueOf(millis).setScale(3, RoundingMode.HALF_UP));
            JsonTables.end(json);
        }
    }
}
