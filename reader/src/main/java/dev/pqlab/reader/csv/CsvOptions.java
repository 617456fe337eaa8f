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
 * @param keepTotalRows whether rows that are labelled as totals are data, or are dropped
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
        @Nullable Boolean keepBlankRows,
        @Nullable Boolean keepTotalRows) {
    public static final Set<String> USUAL_NULL_WORDS = Set.of(
            "NA", "N/A", "n/a", "na", "NULL", "null", "Null", "None", "none", "nil", "#N/A", "<NA>", "NaT", "\\N", "-");
    public static final CsvOptions DEFAULT = builder().build();

    public CsvOptions {
        if (delimiter != null && !canDelimit(delimiter)) {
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

    public static boolean canDelimit(char letter) {
        return letter <= '~' && letter != '"' && letter != '\n' && letter != '\r';
    }

    /** For a file that pqlab wrote from a table of this schema, which leaves nothing to work out. */
    public static CsvOptions ofWritten(Schema schema) {
        return builder()
                .delimiter(',')
                .skipLines(0)
                .skipAfterHeader(0)
                .skipFooter(0)
                .header(true)
                .decimalMark('.')
                .nullWords(Set.of())
                .keepBlankRows(true)
                .keepTotalRows(true)
                .build()
                .withTypes(schema);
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
                keepBlankRows,
                keepTotalRows);
    }

    /** None of the usual null words is a number or a date, but a user's may be: -999, say. */
    public boolean hasOwnNullWords() {
        return !USUAL_NULL_WORDS.containsAll(nullWords);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Starts from the defaults, and sets the components by name. */
    public static final class Builder {
        private Charset encoding = UTF_8;
        private @Nullable Character delimiter;
        private @Nullable Integer skipLines;
        private @Nullable Integer skipAfterHeader;
        private @Nullable Integer skipFooter;
        private @Nullable Boolean header;
        private @Nullable Character decimalMark;
        private @Nullable Boolean dayFirst;
        private Set<String> nullWords = USUAL_NULL_WORDS;
        private Map<String, ColumnType> types = Map.of();
        private @Nullable Boolean keepBlankRows;
        private @Nullable Boolean keepTotalRows;

        private Builder() {}

        public Builder encoding(Charset value) {
            encoding = value;
            return this;
        }

        public Builder delimiter(@Nullable Character value) {
            delimiter = value;
            return this;
        }

        public Builder skipLines(@Nullable Integer value) {
            skipLines = value;
            return this;
        }

        public Builder skipAfterHeader(@Nullable Integer value) {
            skipAfterHeader = value;
            return this;
        }

        public Builder skipFooter(@Nullable Integer value) {
            skipFooter = value;
            return this;
        }

        public Builder header(@Nullable Boolean value) {
            header = value;
            return this;
        }

        public Builder decimalMark(@Nullable Character value) {
            decimalMark = value;
            return this;
        }

        public Builder dayFirst(@Nullable Boolean value) {
            dayFirst = value;
            return this;
        }

        public Builder nullWords(Set<String> value) {
            nullWords = value;
            return this;
        }

        public Builder types(Map<String, ColumnType> value) {
            types = value;
            return this;
        }

        public Builder keepBlankRows(@Nullable Boolean value) {
            keepBlankRows = value;
            return this;
        }

        public Builder keepTotalRows(@Nullable Boolean value) {
            keepTotalRows = value;
            return this;
        }

        public CsvOptions build() {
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
                    types,
                    keepBlankRows,
                    keepTotalRows);
        }
    }
}
