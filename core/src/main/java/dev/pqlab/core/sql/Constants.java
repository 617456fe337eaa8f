package dev.pqlab.core.sql;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Literal;
import dev.pqlab.core.function.Casts;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Value;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;
import org.jspecify.annotations.Nullable;

/** Reads the constants and type names of SQL. */
final class Constants {
    private static final Pattern TYPE =
            Pattern.compile("([A-Z0-9_ ]+?) ?(?:\\((\\d{1,2})(?:, ?(\\d{1,2}))?\\)|\\(\\d+\\))?");
    private static final int MICROSECONDS = 6;

    private Constants() {}

    /** Empty if the node is not a constant. */
    static Optional<Expression> bind(net.sf.jsqlparser.expression.Expression node) {
        if (node instanceof NullValue) {
            return Optional.of(Literal.NULL);
        } else if (node instanceof BooleanValue truth) {
            return Optional.of(Literal.of(truth.getValue()));
        } else if (node instanceof StringValue text && text.getPrefix() == null) {
            return Optional.of(Literal.of(SqlText.unquote("'" + text.getValue() + "'")));
        } else if (node instanceof LongValue || node instanceof DoubleValue) {
            String digits = node.toString();
            boolean exponent = digits.toLowerCase(Locale.ROOT).contains("e");
            return Optional.of(
                    exponent
                            ? new Literal(ColumnType.DOUBLE, new Value.Real(Double.parseDouble(digits)))
                            : Casts.exactly(digits, ColumnType.BIGINT));
        } else if (node instanceof DateTimeLiteralExpression moment) {
            return Optional.of(typed(
                    SqlText.unquote(moment.getValue()), type(moment.getType().name())));
        }
        return Optional.empty();
    }

    static Expression cast(CastExpression cast, Expression operand) {
        if (cast.getColDataType() == null || cast.getFormat() != null) {
            throw SqlText.unsupported("this CAST", cast);
        }
        ColumnType type = type(cast.getColDataType().toString());
        boolean nullOnFailure = String.valueOf(cast.keyword).matches("(?i)(try|safe)_cast");
        Optional<String> text = Literal.textOf(operand);
        return text.isPresent() && !nullOnFailure ? typed(text.get(), type) : Casts.cast(operand, type, nullOnFailure);
    }

    private static Expression typed(String text, ColumnType type) {
        boolean clock = type.kind() == ColumnType.Kind.TIME || type.kind() == ColumnType.Kind.TIMESTAMP;
        return clock ? Casts.exactly(text, type) : Casts.cast(Literal.of(text), type);
    }

    /** The amount and unit of an interval, such as {@code 3 DAY}. */
    static String interval(IntervalExpression interval) {
        return SqlText.restore(interval)
                .replaceFirst("(?i)^INTERVAL", "")
                .replaceAll("['()]", " ")
                .strip();
    }

    static ColumnType type(String written) {
        Matcher type = TYPE.matcher(written.toUpperCase(Locale.ROOT).strip());
        return switch (type.matches() ? type.group(1) : "") {
            case "BOOLEAN", "BOOL" -> ColumnType.BOOLEAN;
            case "TINYINT" -> ColumnType.integer(8, false);
            case "SMALLINT" -> ColumnType.integer(16, false);
            case "INT", "INTEGER" -> ColumnType.INT;
            case "BIGINT", "LONG" -> ColumnType.BIGINT;
            case "UBIGINT" -> ColumnType.integer(64, true);
            case "HUGEINT" -> ColumnType.HUGEINT;
            case "FLOAT", "REAL" -> ColumnType.FLOAT;
            case "DOUBLE", "DOUBLE PRECISION" -> ColumnType.DOUBLE;
            case "DECIMAL", "NUMERIC" -> decimal(type.group(2), type.group(3), written);
            case "VARCHAR", "TEXT", "STRING", "CHAR" -> ColumnType.TEXT;
            case "BLOB", "BINARY" -> ColumnType.BINARY;
            case "UUID" -> ColumnType.UUID;
            case "DATE" -> ColumnType.DATE;
            case "TIME" -> ColumnType.time(MICROSECONDS, false);
            case "TIMESTAMP", "DATETIME" ->
                ColumnType.timestamp(type.group(2) == null ? MICROSECONDS : Integer.parseInt(type.group(2)), false);
            case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE" -> ColumnType.timestamp(MICROSECONDS, true);
            default -> throw SqlText.unsupported("this type", written);
        };
    }

    private static ColumnType decimal(@Nullable String digits, @Nullable String scale, String written) {
        ColumnType type = digits == null
                ? ColumnType.decimal(18, 3)
                : ColumnType.decimal(Integer.parseInt(digits), scale == null ? 0 : Integer.parseInt(scale));
        if (type.width() == 0 || type.scale() > type.width()) {
            throw new BadRequestException(written + " needs at least one digit, and no more decimals than digits");
        }
        return type;
    }
}
