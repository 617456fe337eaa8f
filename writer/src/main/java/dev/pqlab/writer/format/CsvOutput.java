package dev.pqlab.writer.format;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV with a header, commas and LF. A null is an empty field, and empty text is {@code ""}. */
public final class CsvOutput implements FormatOutput {
    private final CsvWriter csv;
    private final List<ColumnType> types;

    /** Writes the header at once. Nothing is buffered here, and the writer stays the caller's to close. */
    public CsvOutput(Schema schema, Writer out) {
        csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .bufferSize(0)
                .build(out);
        types = schema.types();
        csv.writeRecord(schema.names());
    }

    @Override
    public void finish() throws IOException {
        csv.flush();
    }

    @Override
    public void accept(Batch batch) {
        Batch flat = batch.flat();
        @Nullable String[] fields = new String[types.size()];
        for (int row = 0; row < flat.size(); row++) {
            for (int index = 0; index < fields.length; index++) {
                FlatVector column = flat.column(index).flat();
                fields[index] = column.isNull(row) ? null : ValueText.of(types.get(index), column, row);
            }
            csv.writeRecord(fields);
        }
    }
}
