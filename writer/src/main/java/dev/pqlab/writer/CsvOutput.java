package dev.pqlab.writer;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.pqlab.core.error.BadRequestException;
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

/**
 * CSV with a header, commas and LF, spelled so that a reader who knows no types finds the same rows and values. A null
 * is an empty field. Text is quoted if it is blank or {@linkplain CsvQuotes could be misread}. Readers skip a blank
 * row, so a row of nulls has {@code ""} in a column where that cannot be text.
 */
public final class CsvOutput implements FormatOutput {
    /** Without an exponent, a column of such numbers could be read as decimals, which have only one zero. */
    private static final String NEGATIVE_ZERO = "-0e0";

    private final Writer out;
    private final List<ColumnType> types;
    private final Workers workers;

    /** The column that gets quotes in a row of nothing but nulls; -1 for none. */
    private final int quotedAmongNulls;

    /** Writes the header at once. Nothing is buffered here, and the writer stays the caller's to close. */
    public CsvOutput(Schema schema, Writer out, Workers workers) {
        this.out = out;
        this.workers = workers;
        types = schema.types();
        quotedAmongNulls = IntStream.range(0, types.size())
                .filter(index -> showsItsType(types.get(index)))
                .findFirst()
                .orElse(-1);
        writerTo(out, CsvQuotes.OF_NAMES).writeRecord(schema.names());
    }

    /** For a table that will be read again, whose names must survive that too. */
    public static CsvOutput ofTable(Schema schema, Writer out, Workers workers) {
        for (String name : schema.names()) {
            if (name.trim().isEmpty() || !name.equals(name.strip())) {
                throw new BadRequestException("a CSV header cannot keep the column name \"" + name
                        + "\", which is empty or has a space at an end");
            }
        }
        return new CsvOutput(schema, out, workers);
    }

    /** Whether values of a type are read back as something other than text, even if nobody gives the type. */
    public static boolean showsItsType(ColumnType type) {
        return !type.isHeldAsBytes() && !(type.kind() == ColumnType.Kind.TIME && type.utc());
    }

    private static CsvWriter writerTo(Writer out, QuoteStrategy quotes) {
        return CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(quotes)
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
        CsvWriter csv = writerTo(text, CsvQuotes.ofRows(types));
        @Nullable String[] fields = new String[types.size()];
        for (int row = 0; row < flat.size(); row++) {
            for (int index = 0; index < fields.length; index++) {
                FlatVector column = flat.column(index).flat();
                fields[index] = column.isNull(row) ? null : spelled(types.get(index), column, row);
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

    private static String spelled(ColumnType type, FlatVector column, int row) {
        String text = ValueText.of(type, column, row);
        return type.kind() == ColumnType.Kind.FLOAT && text.equals("-0.0") ? NEGATIVE_ZERO : text;
    }
}
