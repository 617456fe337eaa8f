package dev.pqlab.analysis.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** The frame of a table in JSON: one line, {@code {"columns": [...], "rows": [[...]]}}. */
final class JsonTables {
    private static final JsonFactory JSON =
            JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

    private JsonTables() {}

    /** Leaves the array of rows open. */
    static JsonGenerator begin(List<String> columns, Writer out) throws IOException {
        JsonGenerator json = JSON.createGenerator(out);
        json.writeStartObject();
        json.writeFieldName("columns");
        json.writeArray(columns.toArray(new String[0]), 0, columns.size());
        json.writeArrayFieldStart("rows");
        return json;
    }

    static void writeCost(Cost cost, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("cost");
        cost.writeFields(List.of(Counter.values()), json);
        json.writeEndObject();
    }

    static void end(JsonGenerator json) throws IOException {
        json.writeEndObject();
        json.writeRaw('\n');
        json.close();
    }
}
