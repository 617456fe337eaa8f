package dev.pqlab.reader.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of a CSV file. Whatever is null is worked out from the file.
 *
 * @param skipLines lines before the header, or before the data if there is no header
 * @param skipAfterHeader rows between the header and the data, such as units
 * @param skipFooter rows after the data, such as totals
 * @param dayFirst whether 03/04/2024 is in April
 * @param nullWords what stands for null in a column of numbers, dates or booleans
 * @param types by column name
 */
public record CsvOptions(
        Charset encoding,
        @Nullable Character delimiter,
        @Nullable Integer skipLines,
        @Nullable Integer skipAfterHeader,
        @Nullable Integer skipFooter,
        @Nullable Boolean header,
        @Nullable Character decimalMark,
        @Nullable Boolean dayFirst,
        Set<String> nullWords,
        Map<String, ColumnType> types,
        boolean keepBlankRows) {
    public static final Set<String> USUAL_NULL_WORDS = Set.of(
            "NA", "N/A", "n/a", "na", "NULL", "null", "Null", "None", "none", "nil", "#N/A", "<NA>", "NaT", "\\N", "-");
    public static final CsvOptions DEFAULT =
            new CsvOptions(UTF_8, null, null, null, null, null, null, null, USUAL_NULL_WORDS, Map.of(), false);

    public CsvOptions {
        if (delimiter != null && (delimiter > '~' || delimiter == '"' || delimiter == '\n' || delimiter == '\r')) {
            throw new BadRequestException(
                    "the delimiter must be an ASCII character other than a quote or a line break");
        }
        if (decimalMark != null && decimalMark != '.' && decimalMark != ',') {
            throw new BadRequestException("the decimal mark must be a point or a comma");
        }
        if (Stream.of(skipLines, skipAfterHeader, skipFooter).anyMatch(count -> count != null && count < 0)) {
            throw new BadRequestException("the number of lines to skip cannot be negative");
        }
    }

    /** For a file that pqlab wrote from a table of this schema, which leaves nothing to work out. */
    public static CsvOptions ofWritten(Schema schema) {
        return new CsvOptions(UTF_8, ',', 0, 0, 0, true, '.', null, Set.of(), Map.of(), true).withTypes(schema);
    }

    /** Adds a schema's types for the columns that have none yet. */
    public CsvOptions withTypes(Schema schema) {
        Map<String, ColumnType> all = new HashMap<>(types);
        schema.columns().forEach(column -> all.putIfAbsent(column.name(), column.type()));
        return new CsvOptions(
                encoding,
                delimiter,
                skipLines,
                skipAfterHeader,
                skipFooter,
                header,
                decimalMark,
                dayFirst,
                nullWords,
                all,
                keepBlankRows);
    }

    /** None of the usual null words is a number or a date, but a user's may be: -999, say. */
    boolean hasOwnNullWords() {
        return !USUAL_NULL_WORDS.containsAll(nullWords);
    }
}
