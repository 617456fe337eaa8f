package dev.pqlab.core.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.schema.Table;

/**
 * A table after FROM or JOIN.
 *
 * @param name a name or a path, without quotes
 * @param isPath whether it is in single quotes, which always means a path
 * @param qualifier what may precede its columns' names
 */
public record TableName(String name, boolean isPath, String qualifier) {
    public static TableName of(Table table) {
        return new TableName(
                partsOf(table).stream()
                        .filter(Objects::nonNull)
                        .map(SqlText::unquote)
                        .collect(Collectors.joining(".")),
                table.getName().startsWith("'"),
                SqlText.unquote(table.getAlias() != null ? table.getAlias().getName() : table.getName()));
    }

    /** The table with only its name and alias. */
    static Table understood(Table table) {
        Table bare = new Table(partsOf(table));
        if (table.getAlias() != null) {
            bare.setAlias(new Alias(table.getAlias().getName(), table.getAlias().isUseAs()));
        }
        return bare;
    }

    private static List<String> partsOf(Table table) {
        List<String> parts = new ArrayList<>(table.getNameParts());
        Collections.reverse(parts);
        return parts;
    }
}
