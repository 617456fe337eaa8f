package dev.pqlab.analysis.advise.search;

import dev.pqlab.core.function.Casts;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.Value;

/** The spellings of names and constants in a layout file, and in the engines that recipes are for. */
public enum SqlDialect {
    PQLAB,
    DUCKDB,
    SPARK;

    private static final int LONGEST_CONSTANT = 200;

    public String name(String name) {
        return switch (this) {
            case PQLAB -> SqlStatement.nameInSql(name);
            case DUCKDB -> '"' + name.replace("\"", "\"\"") + '"';
            case SPARK -> '`' + name.replace("`", "``") + '`';
        };
    }

    /** Spark takes backslashes as escapes, and substitutes variables after a dollar sign. */
    public String text(String text) {
        return "'"
                + (this == SPARK
                        ? text.replace("\\", "\\\\").replace("'", "\\'").replace("$", "\\u0024")
                        : text.replace("'", "''"))
                + "'";
    }

    /** A path as a pattern that matches nothing else, since the engines take every path to read for one. */
    public String withoutWildcards(String path) {
        return this == SPARK ? path.replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0") : path.replaceAll("[*?\\[]", "[$0]");
    }

    /** An engine's name for a type that pqlab has inferred from text. */
    public String type(ColumnType type) {
        return switch (type.kind()) {
            case INTEGER -> "BIGINT";
            case TIMESTAMP ->
                this == SPARK ? type.utc() ? "TIMESTAMP" : "TIMESTAMP_NTZ" : type.utc() ? "TIMESTAMPTZ" : "TIMESTAMP";
            case TEXT -> "STRING";
            default -> type.toString();
        };
    }

    /** Each dialect reads a quoted constant as the type of the column that it meets. */
    String constant(ColumnType type, Value value) {
        String text = ValueText.of(type, value);
        return type.isExactNumber() || type.kind() == ColumnType.Kind.BOOLEAN
                ? text
                : text(type.isDated() ? text.replaceFirst(" 00:00:00$", "") : text);
    }

    /** Whether a value has a short and printable spelling that reads back as itself. */
    static boolean canSpell(ColumnType type, Value value) {
        String text = ValueText.of(type, value);
        Value read = type.kind() == ColumnType.Kind.TEXT ? Value.of(text) : Casts.parse(text, type);
        return text.length() <= LONGEST_CONSTANT
                && text.codePoints().allMatch(letter -> Character.isDefined(letter) && !Character.isISOControl(letter))
                && read != null
                && read.compareTo(value) == 0;
    }
}
