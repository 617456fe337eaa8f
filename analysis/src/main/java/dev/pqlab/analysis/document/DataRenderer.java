package dev.pqlab.analysis.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Gives a table to programs. In JSON it is one line: {@code {"columns": [...], "rows": [[...]], ...}}. */
public final class DataRenderer {
    private DataRenderer() {}

    static void csv(DataTable<?> table, Writer out) {
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(out);
        csv.writeRecord(table.columns().stream().map(DataTable.Column::heading).toList());
        table.rows()
                .forEach(row ->
                        csv.writeRecord(row.stream().map(DataRenderer::field).toList()));
    }

    /** A spreadsheet would take text that starts like a formula for one. */
    private static String field(Cell cell) {
        return cell.value() instanceof String text && text.matches("(?s)[=+@\\t\\r-].*")
                ? "'" + text
                : Objects.toString(cell.value(), "");
    }

    static void json(DataTable<?> table, Map<String, ? extends @Nullable Object> fields, Writer out)
            throws IOException {
        JsonGenerator json = beginJson(
                table.columns().stream().map(DataTable.Column::heading).toList(), out);
        for (List<Cell> row : table.rows()) {
            write(row.stream().map(Cell::value).toList(), json);
        }
        endJson(json, fields);
    }

    /** Any value that a document's fields can hold, as JSON. */
    public static String json(Object value) {
        StringWriter text = new StringWriter();
        Uncheck.run(() -> {
            try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
                write(value, json);
            }
        });
        return text.toString();
    }

    /** Leaves the array of rows open. */
    public static JsonGenerator beginJson(List<String> columns, Writer out) throws IOException {
        JsonGenerator json = new JsonFactory().createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
        json.writeStartObject();
        writeFields(Map.of("columns", columns), json);
        json.writeArrayFieldStart("rows");
        return json;
    }

    public static void endJson(JsonGenerator json, Map<String, ? extends @Nullable Object> fields) throws IOException {
        json.writeEndArray();
        writeFields(fields, json);
        json.writeEndObject();
        json.writeRaw('\n');
        json.close();
    }

    private static void writeFields(Map<?, ?> fields, JsonGenerator json) throws IOException {
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            json.writeFieldName(field.getKey().toString());
            write(field.getValue(), json);
        }
    }

    /** Jackson's own mapper is slow to load, and every command would pay for that. */
    private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
        if (value instanceof Map<?, ?> fields) {
            json.writeStartObject();
            writeFields(fields, json);
            json.writeEndObject();
        } else if (value instanceof List<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(item, json);
            }
            json.writeEndArray();
        } else {
            json.writeObject(value);
        }
    }
}
