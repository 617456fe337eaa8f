package dev.pqlab.writer.format;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.work.Workers;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CSV with a header, commas and LF. A null is an empty field, and empty text is {@code ""}. */
public final class CsvOutput implements FormatOutput {
    private static final QuoteStrategy BLANK_TEXT = new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int field) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int field, String value) {
            return value.isBlank();
        }
    };

    private final Writer out;
    private final List<ColumnType> types;
    private final Workers workers;

    /** The column that gets quotes in a row of nothing but nulls; -1 for none. */
    private final int quotedAmongNulls;

    /** Writes the header at once. Nothing is buffered here, and the writer stays the caller's to close. */
    public CsvOutput(Schema schema, Writer out, Workers workers) {
        this(schema, out, workers, -1);
    }

    /**
     * For a table that will be read again. Readers skip a blank row, so a row of nulls has {@code ""} in a column where
     * that cannot be text.
     */
    public static CsvOutput ofTable(Schema schema, Writer out, Workers workers) {
        return new CsvOutput(
                schema,
                out,
                workers,
                IntStream.range(0, schema.size())
                        .filter(index -> !schema.column(index).type().isBytes())
                        .findFirst()
                        .orElse(-1));
    }

    private CsvOutput(Schema schema, Writer out, Workers workers, int quotedAmongNulls) {
        this.quotedAmongNulls = quotedAmongNulls;
        this.out = out;
        this.workers = workers;
        types = schema.types();
        writerTo(out).writeRecord(schema.names());
    }

    private static CsvWriter writerTo(Writer out) {
        return CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(BLANK_TEXT)
                .bufferSize(0)
                .build(out);
    }

    @Override
    public void finish() throws IOException {
        out.flush();
    }

    @Override
    public void accept(Batch batch) {
        List<Supplier<Batch>> strips = batch.strips();
        Iterator<String> texts = workers.map(
                strips.iterator(), Math.min(strips.size(), 4 * workers.threads()), strip -> lines(strip.get()));
        try {
            while (texts.hasNext()) {
                out.write(texts.next());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String lines(Batch flat) {
        Writer text = new CharArrayWriter();
        CsvWriter csv = writerTo(text);
        @Nullable String[] fields = new String[types.size()];
        for (int row = 0; row < flat.size(); row++) {
            for (int index = 0; index < fields.length; index++) {
                FlatVector column = flat.column(index).flat();
                fields[index] = column.isNull(row) ? null : ValueText.of(types.get(index), column, row);
            }
            if (quotedAmongNulls >= 0
                    && fields[quotedAmongNulls] == null
                    && Arrays.stream(fields).allMatch(Objects::isNull)) {
                fields[quotedAmongNulls] = "";
            }
            csv.writeRecord(fields);
        }
        return text.toString();
    }
}
