package dev.pqlab.core.sql;

import dev.pqlab.core.error.BadRequestException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.statement.Statement;
import org.jspecify.annotations.Nullable;

/** A user's file of SQL in any dialect. Each statement is parsed alone, so one that fails costs only itself. */
public final class SqlScript {
    /** A semicolon takes along a comment on the rest of its line. Only at the start of a line is // a comment. */
    private static final Pattern PIECE = Pattern.compile(
            "'[^']*+'|\"[^\"]*+\"|`[^`]*+`|\\$\\$.*?\\$\\$|(?<comment>--[^\\n]*+|(?m:^[ \\t]*+//[^\\n]*+)|/\\*.*?\\*/)|(?<end>;[ \\t]*+(?:--[^\\n]*+)?|(?m:^[ \\t]*+(?i:go|/)[ \\t]*+$)|\\z)",
            Pattern.DOTALL);

    private static final Pattern WEIGHT = Pattern.compile("(?i)(?:--|/\\*)\\s*weight\\b\\s*[:=]?\\s*([^\\s*]*)");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,15}(\\.\\d+)?");

    private static final Pattern TODAY = Pattern.compile("(?i)\\b(current_date\\b(\\(\\))?|today\\(\\))");
    private static final Pattern NOW =
            Pattern.compile("(?i)\\b((current_timestamp|localtimestamp)\\b(\\(\\))?|(now|getdate)\\(\\))");

    private final List<Entry> entries = new ArrayList<>();
    private final List<Remark> remarks = new ArrayList<>();

    /** Something in the statement at a line that was not understood, and what was done instead. */
    public record Remark(int line, String text) {}

    public record Entry(int line, double weight, Statement statement) {}

    /** Whether some SQL asks for the present date or time. */
    public static boolean asksForTheTime(String sql) {
        return TODAY.matcher(sql).find() || NOW.matcher(sql).find();
    }

    /**
     * Takes the moment that {@code now()} and its kin stand for, spelled as a timestamp; null to leave them unknown.
     */
    public SqlScript(String sql, @Nullable String now) {
        SqlText.requireWithinLimit(sql);
        String text = sql.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
        StringBuilder code = new StringBuilder();
        StringBuilder comments = new StringBuilder();
        int line = 1;
        int at = 0;
        for (Matcher piece = PIECE.matcher(text); piece.find(); at = piece.end()) {
            boolean isCode = piece.group("comment") == null && piece.group("end") == null;
            code.append(plainer(text.substring(at, piece.start()), now))
                    .append(isCode ? piece.group() : piece.group().replaceAll("[^\n]", " "));
            comments.append(isCode ? "" : plainer(piece.group(), null) + "\n");
            if (piece.group("end") != null) {
                String statement = code.toString();
                int blank = statement.length() - statement.stripLeading().length();
                add(line + breaksIn(statement.substring(0, blank)), statement.strip(), comments.toString());
                line += breaksIn(statement);
                code.setLength(0);
                comments.setLength(0);
            }
        }
    }

    /** Respells what lies outside quotes. A semi or anti join scans its tables as an inner or left one does. */
    private static String plainer(String code, @Nullable String now) {
        String plain = code.replaceAll("[\\p{Zs}]", " ")
                .replace("//", " DIV ")
                .replaceAll("(?i)\\b(LEFT +)?ANTI +JOIN\\b", "LEFT JOIN")
                .replaceAll("(?i)\\b(LEFT +)?SEMI +JOIN\\b", "JOIN");
        return now == null
                ? plain
                : NOW.matcher(TODAY.matcher(plain).replaceAll("DATE '" + now.split(" ", -1)[0] + "'"))
                        .replaceAll("TIMESTAMP '" + now + "'");
    }

    private static int breaksIn(String text) {
        return (int) text.chars().filter(letter -> letter == '\n').count();
    }

    private void add(int line, String sql, String comments) {
        Matcher written = WEIGHT.matcher(comments);
        boolean given = written.find();
        boolean valid = given && NUMBER.matcher(written.group(1)).matches();
        if (given && !valid && !sql.isEmpty()) {
            remarks.add(new Remark(
                    line, "counted once, since its weight \"" + written.group(1) + "\" is not a plain number"));
        }
        double weight = valid ? Double.parseDouble(written.group(1)) : 1;
        try {
            SqlText.guarded(() -> SqlText.parse(sql))
                    .forEach(statement -> entries.add(new Entry(line, weight, statement)));
        } catch (BadRequestException e) {
            remarks.add(new Remark(
                    line,
                    "left out: " + String.valueOf(e.getMessage()).replaceFirst(" at line \\d+, column \\d+", "")));
        }
    }

    public List<Entry> entries() {
        return entries;
    }

    public List<Remark> remarks() {
        return remarks;
    }
}
