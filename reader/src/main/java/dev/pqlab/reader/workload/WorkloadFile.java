package dev.pqlab.reader.workload;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.SqlScript;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a user's SQL asks of one table.
 *
 * @param table the names by which the SQL calls it
 * @param now the moment that its {@code now()} was taken for; null if it has none
 */
public record WorkloadFile(
        Workload workload,
        Set<String> table,
        List<SqlScript.Remark> remarks,
        @Nullable String now) {
    /**
     * With no names given, the table is the one named like its file, or else the one whose columns the SQL uses.
     *
     * @param now what the SQL's present moment stands for; null to leave it unknown
     */
    public static WorkloadFile of(
            String sql, Path file, List<String> names, String fileName, Schema schema, @Nullable String now) {
        SqlScript script = new SqlScript(sql, now);
        Set<String> written = TableScans.of(script, Set.of(), schema).otherTables();
        Set<String> all = written.stream().map(TableScans::shortName).collect(Collectors.toCollection(TreeSet::new));
        Set<String> table = new TreeSet<>(
                names.stream().map(name -> resolve(name, written, all)).toList());
        if (table.isEmpty()) {
            String own = TableScans.shortName(fileName);
            table.add(all.contains(own) || all.isEmpty() ? own : likeliest(script, all, schema, file));
        }
        TableScans found = TableScans.of(script, table, schema);
        if (found.scans().isEmpty()) {
            throw new BadRequestException(file + " has no query that scans the table"
                    + found.remarks().stream()
                            .findFirst()
                            .map(remark -> "; line " + remark.line() + " is " + remark.text())
                            .orElse(""));
        }
        if (!all.contains(TableScans.shortName(fileName))
                && names.isEmpty()
                && found.scans().stream()
                        .allMatch(scan -> scan.spec().neededSlots().isEmpty())
                && !found.remarks().isEmpty()) {
            throw new BadRequestException(file + " names none of the table's columns; line "
                    + found.remarks().get(0).line() + " is "
                    + found.remarks().get(0).text());
        }
        return new WorkloadFile(
                Workload.merging(found.scans().stream()
                        .map(scan -> new WeightedScan(scan.spec(), scan.weight(), List.of(scan.line())))),
                table,
                found.remarks(),
                now);
    }

    /** A name with its schema, as the SQL writes it, means only that table. */
    private static String resolve(String given, Set<String> written, Set<String> all) {
        if (!all.contains(TableScans.shortName(given))) {
            throw Names.unknown("table", given, all);
        }
        return written.contains(given.toLowerCase(Locale.ROOT))
                ? given.toLowerCase(Locale.ROOT)
                : TableScans.shortName(given);
    }

    private static String likeliest(SqlScript script, Set<String> all, Schema schema, Path file) {
        Map<Long, List<String>> byFit = all.stream().collect(Collectors.groupingBy(name -> {
            TableScans found = TableScans.of(script, Set.of(name), schema);
            long using = found.scans().stream()
                    .filter(scan -> !scan.spec().neededSlots().isEmpty())
                    .count();
            return using == 0 ? Long.MIN_VALUE : 2 * using - found.scans().size();
        }));
        long best = Collections.max(byFit.keySet());
        List<String> fitting = requireNonNull(byFit.get(best));
        if (all.size() > 1 && (fitting.size() > 1 || best == Long.MIN_VALUE)) {
            throw new BadRequestException("cannot tell which table of %s the input is; pass --table with one of %s"
                    .formatted(file, String.join(", ", fitting)));
        }
        return fitting.get(0);
    }
}
