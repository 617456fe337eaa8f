package dev.pqlab.analysis.document;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A result, worded once for every format.
 *
 * @param blocks what people read, in a terminal or on a page
 * @param data the one table that programs get, as CSV or JSON
 * @param fields what JSON has beside that table: text, numbers, booleans and nulls, and lists and maps of them
 */
public record Document(List<Block> blocks, DataTable<?> data, Map<String, ? extends @Nullable Object> fields) {
    public void print(OutputFormat format, Writer out) throws IOException {
        switch (format) {
            case TABLE -> out.write(TextRenderer.text(blocks));
            case CSV -> DataRenderer.csv(data, out);
            case JSON -> DataRenderer.json(data, fields, out);
        }
    }
}
