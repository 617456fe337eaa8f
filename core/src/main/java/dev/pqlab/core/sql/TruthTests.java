package dev.pqlab.core.sql;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes {@code i = 1 IS TRUE} as {@code (i = 1) IS TRUE}. The engines read it so, but the parser takes only the second. The
 * same goes for IS FALSE and IS NULL after a comparison.
 */
final class TruthTests {
    private static final Pattern TOKEN = Pattern.compile(
            "'[^']*+'|\"[^\"]*+\"|`[^`]*+`|->>?|=>|(?i:IS\\s+(?:NOT\\s+)?(?:DISTINCT\\s+FROM\\b)?)|[\\p{L}\\w.]++|\\S");
    private static final Set<String> OPENING = Set.of("(", "[", "CASE");
    private static final Set<String> CLOSING = Set.of(")", "]", "END");
    private static final Set<String> COMPARING = Set.of("=", "<", ">", "LIKE", "ILIKE", "IN", "BETWEEN");
    private static final Set<String> BEFORE_OPERAND = Set.of(
            ",",
            ";",
            "->",
            "=>",
            "AND",
            "OR",
            "SELECT",
            "DISTINCT",
            "WHERE",
            "ON",
            "HAVING",
            "QUALIFY",
            "BY",
            "WHEN",
            "THEN",
            "ELSE");

    private TruthTests() {}

    /** The expression that is being read within one pair of brackets. */
    private static final class Operand {
        /** Where its first token is; negative until that has been seen. */
        private int start = -1;

        private boolean compares;
        private boolean awaitsUpperBound;
    }

    /** The SQL must have no comments. */
    static String bracketed(String sql) {
        SortedMap<Integer, String> brackets = new TreeMap<>(Comparator.reverseOrder());
        Deque<Operand> levels = new ArrayDeque<>(List.of(new Operand()));
        for (Matcher found = TOKEN.matcher(sql); found.find(); ) {
            String token = found.group().toUpperCase(Locale.ROOT);
            Operand operand = levels.getFirst();
            if (token.equals("AND") && operand.awaitsUpperBound) {
                operand.awaitsUpperBound = false;
            } else if (BEFORE_OPERAND.contains(token) || (token.equals("NOT") && operand.start < 0)) {
                levels.pop();
                levels.push(new Operand());
            } else if (CLOSING.contains(token) && levels.size() > 1) {
                levels.pop();
            } else {
                operand.start = operand.start < 0 ? found.start() : operand.start;
                boolean isTest = token.matches("(?s)IS\\s.*");
                if (isTest && operand.compares) {
                    brackets.merge(operand.start, "(", String::concat);
                    brackets.put(found.start(), ") ");
                }
                operand.compares |= isTest || COMPARING.contains(token);
                operand.awaitsUpperBound |= token.equals("BETWEEN");
                if (OPENING.contains(token)) {
                    levels.push(new Operand());
                }
            }
        }
        StringBuilder changed = new StringBuilder(sql);
        brackets.forEach((at, bracket) -> changed.insert(at.intValue(), bracket));
        return changed.toString();
    }
}
