package dev.pqlab.core.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Literal;
import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.Value;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** LIKE on UTF-8 bytes. The pattern's fixed start becomes a range, which min and max can judge. */
public final class Like {
    private static final int ANY_TEXT = Integer.MIN_VALUE;
    private static final int ONE_CHARACTER = Integer.MIN_VALUE + 1;

    private Like() {}

    /** The escape is one character, or empty for none. */
    public static Condition of(Expression operand, Expression pattern, String escape, boolean negated) {
        CallArguments arguments = new CallArguments("LIKE", List.of(operand, pattern));
        Expression text = arguments.text(0);
        Optional<String> constant = Literal.textOf(arguments.text(1));
        int[] fixed = constant.map(written -> compile(written, escape)).orElse(null);
        Call matches = Call.ofLong(
                "like escaped by " + escape,
                arguments.texts(),
                ColumnType.BOOLEAN,
                row -> matches(fixed != null ? fixed : compile(row.text(1), escape), row.bytes(0), row.index())
                        ? 1
                        : 0);
        Condition byMatching = Comparisons.is(Literal.fold(matches), !negated);
        if (fixed == null) {
            return byMatching;
        }
        int prefixLength = (int) Arrays.stream(fixed).takeWhile(Like::isByte).count();
        byte[] prefix = new byte[prefixLength];
        for (int i = 0; i < prefixLength; i++) {
            prefix[i] = (byte) fixed[i];
        }
        boolean whole = prefixLength == fixed.length;
        ValueSet range = ValueSet.from(new Value.Bytes(prefix))
                .and(ValueSet.from(whole ? new Value.Bytes(prefix).next() : after(prefix))
                        .otherValues());
        Condition byRange = InSet.of(text, negated ? range.otherValues() : range);
        if (Arrays.stream(fixed).skip(prefixLength).allMatch(token -> token == ANY_TEXT)) {
            return byRange;
        }
        return prefixLength == 0 ? byMatching : Junction.of(!negated, List.of(byRange, byMatching));
    }

    /** The least value above all that start with a prefix. UTF-8 has no byte 0xFF, so adding one never carries. */
    private static @Nullable Value after(byte[] prefix) {
        if (prefix.length == 0) {
            return null;
        }
        byte[] next = prefix.clone();
        next[next.length - 1]++;
        return new Value.Bytes(next);
    }

    private static boolean isByte(int token) {
        return token != ANY_TEXT && token != ONE_CHARACTER;
    }

    private static int[] compile(String pattern, String escape) {
        IntArrayList tokens = new IntArrayList();
        boolean escaped = false;
        for (String letter : pattern.codePoints().mapToObj(Character::toString).toList()) {
            if (!escaped && letter.equals(escape)) {
                escaped = true;
            } else if (!escaped && (letter.equals("%") || letter.equals("_"))) {
                tokens.add(letter.equals("%") ? ANY_TEXT : ONE_CHARACTER);
            } else {
                for (byte unit : letter.getBytes(UTF_8)) {
                    tokens.add(unit);
                }
                escaped = false;
            }
        }
        if (escaped) {
            throw new BadRequestException("the LIKE pattern '" + pattern + "' ends with its escape character");
        }
        return tokens.toIntArray();
    }

    /** Backs up only to the last %, so no pattern takes more than its length times the text's. */
    private static boolean matches(int[] pattern, BytesVector texts, int row) {
        byte[] data = texts.data();
        int end = texts.end(row);
        int at = texts.start(row);
        int token = 0;
        int retryToken = -1;
        int retryAt = at;
        while (at < end) {
            if (token < pattern.length && pattern[token] == data[at]) {
                token++;
                at++;
            } else if (token < pattern.length && pattern[token] == ONE_CHARACTER) {
                token++;
                at = nextCharacter(data, at, end);
            } else if (token < pattern.length && pattern[token] == ANY_TEXT) {
                retryToken = ++token;
                retryAt = at;
                if (token == pattern.length) {
                    return true;
                }
            } else if (retryToken >= 0) {
                token = retryToken;
                retryAt = nextCharacter(data, retryAt, end);
                while (retryAt < end && isByte(pattern[token]) && data[retryAt] != pattern[token]) {
                    retryAt++;
                }
                at = retryAt;
            } else {
                return false;
            }
        }
        while (token < pattern.length && pattern[token] == ANY_TEXT) {
            token++;
        }
        return token == pattern.length;
    }

    private static int nextCharacter(byte[] data, int at, int end) {
        int next = at + 1;
        while (next < end && (data[next] & 0xC0) == 0x80) {
            next++;
        }
        return next;
    }
}
