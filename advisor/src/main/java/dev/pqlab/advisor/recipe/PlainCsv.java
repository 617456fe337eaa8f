package dev.pqlab.advisor.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.store.Store;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Scanner;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * Tells whether a CSV file keeps to what pqlab, DuckDB and Spark all read alike: commas, a header, one line for each
 * row, one kind of line end, plain numbers, ISO dates, and no empty text.
 */
final class PlainCsv {
    /** DuckDB refuses lines of 2 MB. */
    private static final int LONGEST_LINE = 500_000;

    private static final int MICROSECOND_DIGITS = 6;

    private static final Pattern FIELD =
            Pattern.compile("\"((?:[^\"\\p{Cntrl}]++|\"\")++)\"(?=,|\\z)|([^\",\\p{Cntrl}]*+)(?=,|\\z)");
    private static final Pattern BLANK_ROW = Pattern.compile("[\\s,\"]*+");
    private static final Pattern NUMBER = Pattern.compile("-?\\d++(\\.\\d++)?([eE][+-]?\\d{1,2})?");
    private static final Pattern TRUTH = Pattern.compile("(?i)true|false");
    private static final Pattern MOMENT = Pattern.compile(
            "\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?(?<zone>Z|[+-]\\d\\d(:\\d\\d)?)?)?");

    private PlainCsv() {}

    /** The words that stand for null in a plain file's numbers, dates and booleans; empty if the file is not plain. */
    static Optional<Set<String>> nullWordsOf(TableSource source, Schema schema) {
        long names = schema.names().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .distinct()
                .count();
        if (!source.csv().equals(CsvOptions.DEFAULT) || names < Math.max(2, schema.size())) {
            return Optional.empty();
        }
        try (InputStream stored = Store.of(source.path()).stream(source.path());
                Scanner lines = new Scanner(source.name().endsWith(".gz") ? new GZIPInputStream(stored) : stored, UTF_8)
                        .useDelimiter("\n")) {
            Optional<Set<String>> words = check(lines, schema);
            return lines.ioException() == null ? words : Optional.empty();
        } catch (IOException e) {
            throw new StorageException(source.path(), e);
        }
    }

    private static Optional<Set<String>> check(Iterator<String> lines, Schema schema) {
        String header = lines.next().replaceFirst("^\uFEFF", "");
        String end = header.endsWith("\r") ? "\r" : "";
        if (!fieldsOf(header, end).equals(schema.names())) {
            return Optional.empty();
        }
        Set<String> words = new TreeSet<>();
        while (lines.hasNext()) {
            String line = lines.next();
            // The last line need not be ended.
            List<String> fields = fieldsOf(line, lines.hasNext() || line.endsWith(end) ? end : "");
            if (fields.size() != schema.size()) {
                return Optional.empty();
            }
            for (int index = 0; index < fields.size(); index++) {
                ColumnType type = schema.column(index).type();
                String field = fields.get(index);
                if (!isPlain(field, type)) {
                    if (!CsvOptions.USUAL_NULL_WORDS.contains(field)) {
                        return Optional.empty();
                    }
                    words.add(field);
                }
            }
        }
        return Optional.of(words);
    }

    /** Whether every engine casts a text to the same value of a type, in any session's time zone. */
    static boolean isPlain(String field, ColumnType type) {
        return field.isEmpty()
                || switch (type.kind()) {
                    case TEXT -> true;
                    case INTEGER, DECIMAL, FLOAT -> NUMBER.matcher(field).matches();
                    case BOOLEAN -> TRUTH.matcher(field).matches();
                    case DATE, TIMESTAMP -> isPlainMoment(field, type);
                    default -> false;
                };
    }

    private static boolean isPlainMoment(String field, ColumnType type) {
        Matcher moment = MOMENT.matcher(field);
        return moment.matches()
                && (moment.group("zone") != null) == type.utc()
                && (type.kind() == ColumnType.Kind.DATE || type.scale() == MICROSECOND_DIGITS);
    }

    /** None if the line is not plain. */
    private static List<String> fieldsOf(String line, String end) {
        if (line.length() > LONGEST_LINE
                || !line.endsWith(end)
                || BLANK_ROW.matcher(line).matches()) {
            return List.of();
        }
        List<String> fields = new ArrayList<>();
        int length = line.length() - end.length();
        Matcher field = FIELD.matcher(line);
        for (int at = 0; at <= length; at = field.end() + 1) {
            if (!field.region(at, length).lookingAt()) {
                return List.of();
            }
            fields.add(field.group(1) == null ? field.group(2) : field.group(1).replace("\"\"", "\""));
        }
        return fields;
    }
}
