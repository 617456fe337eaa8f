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

    /** The name of a type that text can be read as. */
    public String type(ColumnType type) {
        return switch (type.kind()) {
            case INTEGER ->
                type.width() > Long.SIZE || type.unsigned()
                        ? "DECIMAL(38,0)"
                        : type.width() > Integer.SIZE ? "BIGINT" : "INTEGER";
            case TIMESTAMP ->
                this == SPARK
                        ? type.utc() ? "TIMESTAMP" : "TIMESTAMP_NTZ"
                        : type.utc() ? "TIMESTAMPTZ" : type.scale() > 6 ? "TIMESTAMP_NS" : "TIMESTAMP";
            case TIME -> "TIME";
            case TEXT -> "STRING";
            default -> type.toString();
        };
    }

    /** Each dialect reads a quoted constant as the type of the column that it meets. */
    String constant(ColumnType type, Value value) {
        String text = ValueText.of(type, value);
        return type.isExactNumber() || type.kind() == ColumnType.Kind.BOOLEAN
                ? text
                : text(text.replaceFirst(type.isDated() ? " 00:00:00$" : "^", ""));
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
