package dev.pqlab.advisor.search;

import dev.pqlab.core.function.Casts;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.text.ValueText;

/** How some SQL spells names and constants. */
public interface SqlDialect {
    /** The SQL of layout files. */
    SqlDialect PQLAB = SqlStatement::nameInSql;

    int LONGEST_CONSTANT = 200;

    String name(String name);

    default String text(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Each dialect reads a quoted constant as the type of the column that it meets. */
    default String constant(ColumnType type, Value value) {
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
