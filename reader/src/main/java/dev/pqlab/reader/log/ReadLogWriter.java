package dev.pqlab.reader.log;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.pqlab.core.error.Labelled;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.text.ValueText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes read logs as JSON Lines. Nothing in them depends on the clock, the threads or where the files are. */
public record ReadLogWriter(JsonGenerator json) {
    static final int VERSION = 1;

    public static void write(List<ReadLog> logs, Path file) {
        new Destination(file).write(out -> {
            try (JsonGenerator json =
                    new JsonFactory().setRootValueSeparator(null).createGenerator(out)) {
                for (ReadLog log : logs) {
                    new ReadLogWriter(json).write(log);
                }
            }
        });
    }

    private void write(ReadLog log) throws IOException {
        begin("read");
        json.writeNumberField("version", VERSION);
        json.writeStringField("table", log.table());
        json.writeStringField("layout", log.layout());
        json.writeStringField("reader", log.reader());
        json.writeStringField("query", log.query());
        json.writeStringField("sql", log.sql());
        if (log.planned()) {
            json.writeBooleanField("planned", true);
        }
        if (!log.trace().notes().isEmpty()) {
            json.writeFieldName("notes");
            json.writeArray(
                    log.trace().notes().toArray(String[]::new),
                    0,
                    log.trace().notes().size());
        }
        end();
        writeTrace(log.trace());
        AnswerDigest answer = log.answer();
        begin(answer == null ? "no_answer" : "answer");
        if (answer != null) {
            writeAnswer(answer);
        }
        end();
    }

    private void writeAnswer(AnswerDigest answer) throws IOException {
        json.writeNumberField("rows", answer.rows());
        json.writeStringField("digest", answer.rowsDigest());
        json.writeStringField("order_digest", answer.orderDigest());
        json.writeNumberField("floats", answer.floats());
        json.writeFieldName("float_check");
        json.writeNumber(ValueText.of(ColumnType.DOUBLE, new Value.Real(answer.floatCheck())));
        writeEnum("determinacy", answer.determinacy());
    }

    private void writeTrace(Trace trace) throws IOException {
        for (Map.Entry<String, List<Request>> step : trace.setup().entrySet()) {
            for (Request request : step.getValue()) {
                begin("setup");
                json.writeStringField("step", step.getKey());
                writeRequest(request);
            }
        }
        for (Request request : trace.requests()) {
            begin("request");
            writeRequest(request);
        }
        for (Skip skip : trace.skips()) {
            begin("skip");
            json.writeStringField("file", skip.file());
            writePlace(skip.column(), skip.rowGroup(), skip.firstPage(), skip.pages());
            writeEnum("reason", skip.reason());
            end();
        }
        for (PageMap pages : trace.pages()) {
            begin("pages");
            json.writeStringField("file", pages.file());
            writePlace(pages.column(), pages.rowGroup(), Part.NONE, 0);
            json.writeStringField("map", pages.fates());
            end();
        }
        for (Map.Entry<String, Cost> column : trace.columns().entrySet()) {
            begin("column");
            json.writeStringField("column", column.getKey());
            writeCounters(column.getValue(), Counter.OF_COLUMNS);
            end();
        }
        begin("total");
        writeCounters(trace.total(), List.of(Counter.values()));
        end();
    }

    private void writeCounters(Cost cost, List<Counter> counters) throws IOException {
        for (Counter counter : counters) {
            json.writeObjectField(counter.label(), cost.get(counter));
        }
    }

    private void writeRequest(Request request) throws IOException {
        json.writeStringField("file", request.file());
        json.writeNumberField("offset", request.offset());
        json.writeNumberField("length", request.length());
        Part main = request.mainPart();
        writeLabel(main);
        if (request.parts().size() > 1 || main.length() != request.length()) {
            json.writeArrayFieldStart("parts");
            for (Part part : request.parts()) {
                json.writeStartObject();
                json.writeNumberField("offset", part.offset());
                json.writeNumberField("length", part.length());
                writeLabel(part);
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        end();
    }

    private void writeLabel(Part part) throws IOException {
        writeEnum("purpose", part.purpose());
        writePlace(part.column(), part.rowGroup(), part.firstPage(), part.pages());
    }

    private void writePlace(@Nullable String column, int rowGroup, int firstPage, int pages) throws IOException {
        if (column != null) {
            json.writeStringField("column", column);
        }
        if (rowGroup != Part.NONE) {
            json.writeNumberField("row_group", rowGroup);
        }
        if (firstPage != Part.NONE) {
            json.writeNumberField("page", firstPage);
        }
        if (pages > 0) {
            json.writeNumberField("pages", pages);
        }
    }

    private void writeEnum(String field, Labelled value) throws IOException {
        json.writeStringField(field, value.label());
    }

    private void begin(String record) throws IOException {
        json.writeStartObject();
        json.writeStringField("record", record);
    }

    private void end() throws IOException {
        json.writeEndObject();
        json.writeRaw('\n');
    }
}
