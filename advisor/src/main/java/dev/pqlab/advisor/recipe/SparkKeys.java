package dev.pqlab.advisor.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pqlab.core.convention.SparkCalendar;
import dev.pqlab.core.convention.TableMetadata;
import dev.pqlab.reader.scan.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What Spark says in a footer. */
final class SparkKeys {
    private static final String SCHEMA = TableMetadata.SPARK;

    /** The types that Spark also gives a column without being told. */
    private static final Pattern DEFAULT_TYPE = Pattern.compile(
            "boolean|byte|short|integer|long|float|double|decimal\\(.*|string|binary|date|timestamp(_ntz)?");

    private static final Pattern PORTABLE_TYPE = Pattern.compile("(var)?char\\(.*|interval .*");

    private SparkKeys() {}

    static boolean has(String name) {
        return name.equals(SCHEMA) || SparkCalendar.KEYS.contains(name);
    }

    /** Empty if Spark reads the table alike without its schema. */
    static Optional<FooterKey> ofSchema(String value) {
        JsonNode fields = FooterKey.parsed(value).path("fields");
        return fields.isArray()
                ? FooterKey.hardest(fields.valueStream()
                        .flatMap(field -> ofField(field, field.path("name").asText())))
                : Optional.of(FooterKey.unknown(SCHEMA, false));
    }

    /** Empty unless a file's calendar moves the values of any of some fields. */
    static Optional<FooterKey> ofCalendar(Map<String, String> footer, Stream<Field> fields) {
        SparkCalendar calendar = SparkCalendar.of(footer);
        return fields.map(Field::type)
                        .anyMatch(type -> type.equals("INT96")
                                ? calendar.legacyInt96()
                                : calendar.legacyDates() && type.matches("DATE|TIMESTAMP.*"))
                ? Optional.of(new FooterKey(SCHEMA, "Spark's legacy calendar for the dates", false))
                : Optional.empty();
    }

    /** Whether a file has a schema key that still fits its columns. Other writers change them and keep the key. */
    static boolean describes(Table file) {
        String schema = file.metadata().get(SCHEMA);
        return schema != null
                && fit(
                        FooterKey.parsed(schema).path("fields"),
                        file.schema().columns().stream().map(Field::of).toList());
    }

    private static boolean fit(JsonNode declared, List<Field> fields) {
        return declared.size() == fields.size()
                && IntStream.range(0, fields.size())
                        .allMatch(index -> declared.path(index)
                                        .path("name")
                                        .asText()
                                        .equals(fields.get(index).name())
                                && fits(declared.path(index).path("type"), fields.get(index)));
    }

    private static boolean fits(JsonNode type, Field field) {
        String name = nameOf(type);
        return switch (name) {
            case "udt" -> fits(type.path("sqlType"), field);
            case "struct" -> field.type().equals("STRUCT") && fit(type.path("fields"), field.children());
            case "array" ->
                field.type().startsWith("LIST")
                        && fits(type.path("elementType"), field.children().get(0));
            case "map" ->
                field.type().equals("MAP")
                        && fits(type.path("keyType"), field.children().get(0))
                        && fits(type.path("valueType"), field.children().get(1));
            case "timestamp" -> field.type().matches("INT96|TIMESTAMP.* UTC");
            default -> field.type().equalsIgnoreCase(storedAs(name));
        };
    }

    private static String storedAs(String type) {
        return switch (type.replaceFirst("(?<=char)\\(.*| to .*", "")) {
            case "byte" -> "INT8";
            case "short" -> "INT16";
            case "integer", "interval year", "interval month" -> "INT32";
            case "long", "interval day", "interval hour", "interval minute", "interval second" -> "INT64";
            case "string", "char", "varchar" -> "TEXT";
            case "timestamp_ntz" -> "TIMESTAMP(6)";
            case "void" -> "Null";
            default -> type;
        };
    }

    private static String nameOf(JsonNode type) {
        return type.isTextual() ? type.asText() : type.path("type").asText();
    }

    private static Stream<FooterKey> ofField(JsonNode field, String column) {
        return Stream.concat(
                field.path("metadata").isEmpty()
                        ? Stream.empty()
                        : Stream.of(new FooterKey(SCHEMA, "Spark's metadata of column " + column, true)),
                ofType(field.path("type"), column));
    }

    private static Stream<FooterKey> ofType(JsonNode type, String column) {
        String name = nameOf(type);
        return switch (name) {
            case "struct" -> type.path("fields").valueStream().flatMap(field -> ofField(field, column));
            case "array" -> ofType(type.path("elementType"), column);
            case "map" -> Stream.concat(ofType(type.path("keyType"), column), ofType(type.path("valueType"), column));
            default ->
                DEFAULT_TYPE.matcher(name).matches()
                        ? Stream.empty()
                        : Stream.of(new FooterKey(
                                SCHEMA,
                                "the Spark type of column " + column,
                                name.equals("udt")
                                        || PORTABLE_TYPE.matcher(name).matches()));
        };
    }
}
