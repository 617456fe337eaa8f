package dev.pqlab.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A report for programs: named columns of text, numbers and nulls. */
final class DataTable {
    private final List<String> columns;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    DataTable(List<String> columns) {
        this.columns = columns;
    }

    void add(List<@Nullable Object> row) {
        rows.add(row);
    }

    void printCsv(Writer out) {
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(out);
        csv.writeRecord(columns);
        rows.forEach(row -> csv.writeRecord(row.stream()
                .map(cell -> cell instanceof String text ? inert(text) : Objects.toString(cell, ""))
                .toList()));
    }

    /** A spreadsheet would take a name that starts like a formula for one. */
    private static String inert(String text) {
        return text.matches("(?s)[=+@\\t\\r-].*") ? "'" + text : text;
    }

    /** Writes the rows, and leaves the object open for more fields; {@link JsonTables#end} ends it. */
    JsonGenerator beginJson(Writer out) throws IOException {
        JsonGenerator json = JsonTables.begin(columns, out);
        for (List<@Nullable Object> row : rows) {
            json.writeStartArray();
            for (Object cell : row) {
                json.writeObject(cell);
            }
            json.writeEndArray();
        }
        json.writeEndArray();
        return json;
    }
}
