package dev.pqlab.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.pqlab.analysis.document.DataRenderer;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.OutputFormat;
import dev.pqlab.analysis.document.TextGrid;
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
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Prints an answer as it streams by. Nothing is printed before the first row or the end, so a failed query prints no header. */
public final class AnswerPrinter implements Consumer<Batch> {
    /** Rows for a terminal are held back this long, so that their columns line up. */
    private static final int ROWS_ALIGNED = 10_000;

    private final OutputFormat format;
    private final Schema schema;
    private final Writer out;
    private final TextGrid text;
    private @Nullable CsvOutput csv;
    private @Nullable JsonGenerator json;

    public AnswerPrinter(OutputFormat format, Schema schema, Writer out) {
        this.format = format;
        this.schema = schema;
        this.out = out;
        text = new TextGrid(schema.columns().stream()
                .map(column -> new DataTable.Column(column.name(), column.type().isNumber()))
                .toList());
    }

    /** A value as a terminal shows it. */
    static String cell(ColumnType type, FlatVector values, int row) {
        return values.isNull(row) ? "NULL" : ValueText.of(type, values, row);
    }

    private CsvOutput csv() {
        csv = csv != null ? csv : new CsvOutput(schema, out, Workers.allCores());
        return csv;
    }

    private JsonGenerator json() throws IOException {
        json = json != null ? json : DataRenderer.beginJson(schema.names(), out);
        return json;
    }

    @Override
    public void accept(Batch batch) {
        try {
            switch (format) {
                case TABLE -> printText(batch.flat());
                case CSV -> csv().accept(batch.flat());
                case JSON -> printJson(batch.flat(), json());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void printText(Batch flat) throws IOException {
        for (int row = 0; row < flat.size(); row++) {
            List<String> cells = new ArrayList<>();
            for (int column = 0; column < schema.size(); column++) {
                cells.add(cell(schema.column(column).type(), flat.column(column).flat(), row));
            }
            text.add(cells);
        }
        if (text.waitingRows() >= ROWS_ALIGNED) {
            out.write(text.takeLines());
        }
    }

    private void printJson(Batch flat, JsonGenerator rows) throws IOException {
        for (int row = 0; row < flat.size(); row++) {
            rows.writeStartArray();
            for (int column = 0; column < schema.size(); column++) {
                ValueJson.write(
                        schema.column(column).type(), flat.column(column).flat(), row, rows);
            }
            rows.writeEndArray();
        }
    }

    /** Ends the answer. Only JSON has a place for the cost and time. */
    public void finish(Cost cost, double millis) throws IOException {
        switch (format) {
            case TABLE -> out.write(text.takeLines());
            case CSV -> csv().finish();
            case JSON ->
                DataRenderer.endJson(
                        json(),
                        new TreeMap<>(Map.of(
                                "cost",
                                cost.byKey(),
                                "millis",
                                BigDecimal.valueOf(millis).setScale(3, RoundingMode.HALF_UP))));
        }
    }
}
