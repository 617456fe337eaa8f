package dev.pqlab.core.sql;

import dev.pqlab.core.error.BadRequestException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.statement.Statement;
import org.jspecify.annotations.Nullable;

/** Runs JSqlParser, shielding it from the text that it would misread. */
public final class SqlText {
    private static final int DEEPEST_NESTING = 100;
    private static final int MOST_CHARACTERS = 10_000_000;
    private static final int DEEPEST_FOR_FULL_GRAMMAR = 6;

    /** The parser splits even quoted names at dots, so they cross it as this Unicode noncharacter. */
    private static final char HIDDEN_DOT = (char) 0xFDD0;

    /** The parser can take a backslash before a quote for an escape, which SQL does not have. */
    private static final char HIDDEN_BACKSLASH = (char) 0xFDD1;

    private static final Pattern PIECE = Pattern.compile(
            "'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+|/\\*.*?\\*/|//|[()\\n]|\\b(?:case|end)\\b",
            Pattern.DOTALL | Pattern.CASE_INSENSITIVE);

    private static final Pattern BARE_PATH = Pattern.compile(
            "(?i)\\b(?:from|join)\\s++((?:[\\w.:~=-]{0,255}+/[^\\s,;)]++)|[\\w.-]{1,255}\\.(?:csv|tsv|txt|gz|avro|parquet)\\b)");

    private SqlText() {}

    static void requireWithinLimit(String sql) {
        if (sql.length() > MOST_CHARACTERS) {
            throw new BadRequestException("the SQL is longer than the limit of " + MOST_CHARACTERS + " characters");
        }
    }

    static List<Statement> parse(String sql) {
        requireWithinLimit(sql);
        if (sql.isBlank()) {
            return List.of();
        }
        String shielded = shield(sql.startsWith("\uFEFF") ? sql.substring(1) : sql);
        try {
            try {
                return statementsOf(shielded);
            } catch (ParseException asWritten) {
                String bracketed = TruthTests.bracketed(shielded);
                if (bracketed.equals(shielded)) {
                    throw asWritten;
                }
                return statementsOf(bracketed);
            }
        } catch (ParseException e) {
            throw new BadRequestException("cannot parse the SQL" + place(e) + cure(sql), e);
        } catch (TokenMgrException e) {
            throw new BadRequestException("cannot parse the SQL; is a quote left open? " + restore(e.getMessage()), e);
        }
    }

    private static List<Statement> statementsOf(String shielded) throws ParseException {
        try {
            return CCJSqlParserUtil.newParser(shielded)
                    .withAllowComplexParsing(false)
                    .Statements();
        } catch (ParseException simple) {
            // The full grammar takes time exponential in the nesting, so it only gets a second try.
            if (CCJSqlParserUtil.getNestingDepth(shielded) > DEEPEST_FOR_FULL_GRAMMAR) {
                throw simple;
            }
            return CCJSqlParserUtil.newParser(shielded)
                    .withAllowComplexParsing(true)
                    .Statements();
        }
    }

    private static String cure(String sql) {
        Matcher path = BARE_PATH.matcher(sql);
        return path.find() ? "; a path takes single quotes, as in '" + brief(path.group(1)) + "'" : "";
    }

    private static String place(ParseException failure) {
        if (failure.currentToken == null || failure.currentToken.next == null) {
            return ": " + restore(failure.getMessage()).lines().findFirst().orElse("");
        }
        Token token = failure.currentToken.next;
        if (token.image.isEmpty()) {
            return ": it ends too soon, after \"" + restore(failure.currentToken.image) + "\"";
        }
        return " at line %d, column %d: something is wrong at or after \"%s\""
                .formatted(token.beginLine, token.beginColumn, restore(token.image));
    }

    private static String shield(String sql) {
        StringBuilder shielded = new StringBuilder();
        int depth = 0;
        Matcher piece = PIECE.matcher(sql);
        while (piece.find()) {
            String text = piece.group();
            if (text.equals("//")) {
                // The parser would drop the rest of the line as a comment.
                throw new BadRequestException(
                        "the operator // is not supported; divide with trunc(a / b), or start a comment with --");
            }
            depth += text.equals("(") || text.equalsIgnoreCase("case")
                    ? 1
                    : text.equals(")") || text.equalsIgnoreCase("end") ? -1 : 0;
            if (depth > DEEPEST_NESTING) {
                throw new BadRequestException(
                        "the SQL is nested deeper than the limit of " + DEEPEST_NESTING + " levels");
            }
            // A trailing space keeps blank lines, and lines of only "/" or "go", from ending a statement.
            String safe = switch (text.charAt(0)) {
                case '"', '`' -> text.replace('.', HIDDEN_DOT);
                case '\'' -> text.replace('\\', HIDDEN_BACKSLASH);
                case '\n' -> " \n";
                case '-', '/' -> text.replaceAll("[^\\n]", " ").replace("\n", " \n");
                default -> text;
            };
            piece.appendReplacement(shielded, Matcher.quoteReplacement(safe));
        }
        return piece.appendTail(shielded).toString();
    }

    /** The SQL of a parsed node. */
    public static String restore(@Nullable Object node) {
        return String.valueOf(node).replace(HIDDEN_DOT, '.').replace(HIDDEN_BACKSLASH, '\\');
    }

    /** A name without its quotes. */
    public static String unquote(String written) {
        String name = restore(written);
        char quote = name.charAt(0);
        if (quote != '"' && quote != '`' && quote != '\'') {
            return name;
        }
        return name.substring(1, name.length() - 1).replace("" + quote + quote, "" + quote);
    }

    static BadRequestException unsupported(String what, Object node) {
        return new BadRequestException(what + " is not supported: " + brief(node));
    }

    public static String brief(Object node) {
        String sql = restore(node).strip();
        return sql.length() > 80 ? sql.substring(0, 80) + "..." : sql;
    }

    /**
     * Refuses a node that says more than a copy built from only the parts that were understood, so that no clause of
     * any dialect is ever ignored.
     */
    static void requireNothingMore(Object node, Object understood) {
        String written = restore(node);
        String rebuilt = restore(understood);
        if (!written.equalsIgnoreCase(rebuilt)) {
            int differs = Arrays.mismatch(written.toCharArray(), rebuilt.toCharArray());
            int wordStart = written.lastIndexOf(' ', differs) + 1;
            throw unsupported("this SQL", written.substring(Math.min(wordStart, written.length() - 1)));
        }
    }

    /** The parser's trees are as deep as a chain of operators is long. */
    public static <T> T guarded(Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError e) {
            throw new BadRequestException("the SQL chains too many operators; write long lists with IN", e);
        }
    }
}
