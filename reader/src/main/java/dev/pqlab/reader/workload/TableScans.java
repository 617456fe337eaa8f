package dev.pqlab.reader.workload;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.sql.SqlScript;
import dev.pqlab.core.sql.SqlText;
import dev.pqlab.core.sql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.create.table.CreateTable;
import net.sf.jsqlparser.statement.create.view.CreateView;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * The scans of one table that a script's statements need, however much else those statements do.
 *
 * @param otherTables the names of the other tables that it reads, in lower case
 */
public record TableScans(List<Found> scans, List<SqlScript.Remark> remarks, Set<String> otherTables) {
    /** One scan of the statement at a line. Each of the table's columns has the slot of its own number. */
    public record Found(int line, double weight, ScanSpec spec) {}

    /** The table is the one with any of the names: in lower case, and whole or as {@link #shortName} gives them. */
    public static TableScans of(SqlScript script, Set<String> names, Schema schema) {
        List<Found> scans = new ArrayList<>();
        Set<SqlScript.Remark> remarks = new LinkedHashSet<>(script.remarks());
        Set<String> others = new TreeSet<>();
        Map<String, ScanFinder.View> views = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (SqlScript.Entry entry : script.entries()) {
            Consumer<String> remark = text -> remarks.add(new SqlScript.Remark(entry.line(), text));
            Select select = queryIn(entry.statement());
            if (entry.statement() instanceof CreateView view) {
                ScanFinder.define(views, TableName.of(view.getView()).name(), view.getSelect(), view.getColumnNames());
            } else if (select == null) {
                remark.accept("left out, as it is not a query: " + SqlText.brief(entry.statement()));
            } else if (entry.weight() > 0) {
                try {
                    Set<String> read = new TreeSet<>();
                    ScanFinder finder = new ScanFinder(schema, names, read::add, remark);
                    List<ScanSpec> specs = SqlText.guarded(() -> finder.scansOf(select, views));
                    specs.forEach(spec -> scans.add(new Found(entry.line(), entry.weight(), spec)));
                    others.addAll(read);
                    if (specs.isEmpty() && !read.isEmpty()) {
                        remark.accept("left out, as it reads only " + String.join(", ", read));
                    }
                } catch (BadRequestException e) {
                    remark.accept("left out: " + e.getMessage());
                }
            }
        }
        return new TableScans(
                scans,
                remarks.stream()
                        .sorted(Comparator.comparingInt(SqlScript.Remark::line))
                        .toList(),
                others);
    }

    private static @Nullable Select queryIn(Statement statement) {
        if (statement instanceof Insert insert) {
            Select select = insert.getSelect();
            if (select != null && select.getWithItemsList() == null) {
                select.setWithItemsList(insert.getWithItemsList());
            }
            return select;
        }
        return statement instanceof CreateTable create
                ? create.getSelect()
                : statement instanceof Select select ? select : null;
    }

    /** A table's name or path in lower case, without its schema, folders, partitions, wildcards or extension. */
    public static String shortName(String nameOrPath) {
        String path = nameOrPath.toLowerCase(Locale.ROOT).replaceFirst("([/\\\\][^/\\\\]*[*=].*|[/\\\\]+)$", "");
        String name = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
        return FileFormat.ofName(name).isPresent()
                ? name.replaceFirst("\\.\\w+(\\.gz)?$", "")
                : name.substring(name.lastIndexOf('.') + 1);
    }
}
