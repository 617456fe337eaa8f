package dev.pqlab.core.sql;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Literal;
import dev.pqlab.core.expression.Relation;
import dev.pqlab.core.function.ChoiceFunctions;
import dev.pqlab.core.function.Comparisons;
import dev.pqlab.core.function.DateFunctions;
import dev.pqlab.core.function.Functions;
import dev.pqlab.core.function.Operators;
import dev.pqlab.core.function.TextFunctions;
import dev.pqlab.core.function.Types;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.JdbcNamedParameter;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.TimezoneExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.Select;

/** Binds the parser's expressions to typed ones. What it does not know, it refuses. */
public final class ExpressionBinder {
    private final NameResolver names;
    private boolean sawAggregate;

    public ExpressionBinder(NameResolver names) {
        this.names = names;
    }

    /** Whether anything bound so far was written with an aggregate. Constants may have decided it without that. */
    boolean sawAggregate() {
        return sawAggregate;
    }

    public ConditionBinder conditions() {
        return new ConditionBinder(this, node -> false);
    }

    public Expression bind(net.sf.jsqlparser.expression.Expression parenthesized) {
        var node = Nodes.unwrap(parenthesized);
        Optional<Expression> simple = names.valueOf(node)
                .or(() -> Nodes.nameParts(node).map(names::resolve))
                .or(() -> Constants.bind(node));
        if (simple.isPresent()) {
            return simple.get();
        }
        Optional<Condition> whenTrue = conditions().tryBind(node, false);
        if (whenTrue.isPresent()) {
            return ChoiceFunctions.truth(whenTrue.get(), conditions().bind(node, true));
        } else if (node instanceof BinaryExpression binary) {
            return operator(binary);
        } else if (node instanceof SignedExpression signed && signed.getSign() != '~') {
            return signed.getSign() == '-' ? negate(bind(signed.getExpression())) : bind(signed.getExpression());
        } else if (node instanceof Function function) {
            return function(function);
        } else if (node instanceof CaseExpression choice) {
            return choice(choice);
        } else if (node instanceof CastExpression cast) {
            return Constants.cast(cast, bind(cast.getLeftExpression()));
        } else if (node instanceof ExtractExpression extract) {
            return DateFunctions.part(SqlText.unquote(extract.getName()), bind(extract.getExpression()));
        } else if (node instanceof TrimFunction trim) {
            return trim(trim);
        } else if (node instanceof TimezoneExpression zoned
                && zoned.getTimezoneExpressions().stream()
                        .allMatch(zone -> zone.toString().equalsIgnoreCase("'UTC'"))) {
            return bind(zoned.getLeftExpression());
        } else if (node instanceof JdbcParameter || node instanceof JdbcNamedParameter) {
            throw new BadRequestException("the parameter " + node
                    + " has no value. Write a constant in its place, or use pqlab explain, which chooses one");
        }
        throw SqlText.unsupported(describe(node), node);
    }

    private static String describe(Object node) {
        if (node instanceof AnalyticExpression) {
            return "a window function or FILTER";
        }
        if (node instanceof IntervalExpression) {
            return "an INTERVAL that is not added to or subtracted from a date";
        }
        return node instanceof Select ? "a subquery" : "this expression";
    }

    /** A negative constant keeps the narrow type of its digits. */
    private static Expression negate(Expression operand) {
        return operand instanceof Literal literal
                        && literal.type().isExactNumber()
                        && literal.value() instanceof Value.Exact exact
                ? Literal.of(
                        new BigDecimal(exact.units().negate(), literal.type().scale()))
                : Operators.negate(operand);
    }

    private Expression operator(BinaryExpression binary) {
        String symbol = binary.getStringExpression();
        var left = Nodes.unwrap(binary.getLeftExpression());
        var right = Nodes.unwrap(binary.getRightExpression());
        Optional<Expression> shifted = symbol.equals("+")
                ? shifted(left, 1, right).or(() -> shifted(right, 1, left))
                : symbol.equals("-") ? shifted(left, -1, right) : Optional.empty();
        if (shifted.isPresent()) {
            return shifted.get();
        }
        return switch (symbol) {
            case "+" -> Operators.add(bind(left), bind(right));
            case "-" -> Operators.subtract(bind(left), bind(right));
            case "*" -> Operators.multiply(bind(left), bind(right));
            case "/" -> Operators.divide(bind(left), bind(right));
            case "DIV" -> Operators.quotient(bind(left), bind(right));
            case "%" -> Operators.remainder(bind(left), bind(right));
            case "||" -> TextFunctions.concatenate(List.of(bind(left), bind(right)));
            default -> throw SqlText.unsupported("the operator " + symbol, binary);
        };
    }

    /** A moment plus so many times an interval. Empty if the last node is neither an interval nor a multiple of one. */
    private Optional<Expression> shifted(
            net.sf.jsqlparser.expression.Expression moment, long times, net.sf.jsqlparser.expression.Expression node) {
        if (Nodes.unwrap(node) instanceof Multiplication product) {
            boolean intervalFirst = Nodes.unwrap(product.getLeftExpression()) instanceof IntervalExpression;
            var interval = Nodes.unwrap(intervalFirst ? product.getLeftExpression() : product.getRightExpression());
            if (interval instanceof IntervalExpression) {
                long factor = Literal.integerOf(
                                bind(intervalFirst ? product.getRightExpression() : product.getLeftExpression()))
                        .orElseThrow(() ->
                                SqlText.unsupported("an INTERVAL times anything but a constant integer", product));
                return shifted(moment, times * factor, interval);
            }
        }
        return Nodes.unwrap(node) instanceof IntervalExpression interval
                ? Optional.of(DateFunctions.addInterval(bind(moment), times, Constants.interval(interval)))
                : Optional.empty();
    }

    private Expression function(Function function) {
        String name = SqlText.unquote(function.getName()).toLowerCase(Locale.ROOT);
        Optional<Aggregate.Kind> aggregate = Arrays.stream(Aggregate.Kind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(name))
                .findFirst();
        Function understood = new Function().withName(function.getName()).withParameters(function.getParameters());
        understood.setNamedParameters(function.getNamedParameters());
        understood.setDistinct(function.isDistinct() && aggregate.isPresent());
        understood.setAllColumns(function.isAllColumns());
        SqlText.requireNothingMore(function, understood);
        List<net.sf.jsqlparser.expression.Expression> nodes = new ArrayList<>();
        if (function.getParameters() != null) {
            nodes.addAll(function.getParameters());
        }
        if (function.getNamedParameters() != null) {
            String words = String.join(" ", function.getNamedParameters().getNames())
                    .strip()
                    .toLowerCase(Locale.ROOT);
            nodes.addAll(function.getNamedParameters());
            if (name.equals("position") && words.equals("in")) {
                return Functions.call("strpos", List.of(bind(nodes.get(1)), bind(nodes.get(0))));
            }
            if (!name.startsWith("substr") || !words.matches("from( for)?")) {
                throw SqlText.unsupported("this form of " + name, function);
            }
        }
        if (aggregate.isPresent()) {
            return aggregate(aggregate.get(), function, nodes);
        }
        Optional<Expression> shifted = nodes.size() == 2 && name.matches("date_(add|sub)")
                ? shifted(nodes.get(0), name.endsWith("add") ? 1 : -1, nodes.get(1))
                : Optional.empty();
        Optional<Expression> unit = Nodes.bareUnitOf(function).map(Literal::of);
        return shifted.orElseGet(() -> Functions.call(
                name,
                Stream.concat(
                                unit.stream(),
                                nodes.stream().skip(unit.isPresent() ? 1 : 0).map(this::bind))
                        .toList()));
    }

    private Expression aggregate(
            Aggregate.Kind kind, Function function, List<net.sf.jsqlparser.expression.Expression> nodes) {
        boolean star = nodes.isEmpty() || nodes.get(0) instanceof AllColumns;
        if (nodes.size() > 1 || (star && (kind != Aggregate.Kind.COUNT || function.isDistinct()))) {
            throw new BadRequestException(
                    function.getName() + " takes one column or expression: " + SqlText.restore(function));
        }
        Expression argument =
                star ? Literal.of(true) : new ExpressionBinder(names.withinAggregate()).bind(nodes.get(0));
        if (!Aggregate.within(List.of(argument)).isEmpty()) {
            throw new BadRequestException("an aggregate cannot hold another: " + SqlText.restore(function));
        }
        if (kind != Aggregate.Kind.COUNT || function.isDistinct()) {
            Types.requireOrdered(SqlText.restore(function), List.of(argument));
        }
        boolean adds = kind == Aggregate.Kind.SUM || kind == Aggregate.Kind.AVG;
        if (adds && !argument.type().isNumber() && argument.type().kind() != ColumnType.Kind.BOOLEAN) {
            throw new BadRequestException(
                    "%s needs numbers, not %s".formatted(SqlText.restore(function), argument.type()));
        }
        sawAggregate = true;
        return new Aggregate(kind, argument, function.isDistinct());
    }

    private Expression choice(CaseExpression choice) {
        List<Condition> conditions = new ArrayList<>();
        List<Expression> results = new ArrayList<>();
        for (WhenClause branch : choice.getWhenClauses()) {
            conditions.add(
                    choice.getSwitchExpression() == null
                            ? conditions().bind(branch.getWhenExpression(), false)
                            : Comparisons.compare(
                                    bind(choice.getSwitchExpression()),
                                    Relation.EQUAL,
                                    bind(branch.getWhenExpression())));
            results.add(bind(branch.getThenExpression()));
        }
        results.add(choice.getElseExpression() == null ? Literal.NULL : bind(choice.getElseExpression()));
        return ChoiceFunctions.choose("CASE", conditions, results);
    }

    private Expression trim(TrimFunction trim) {
        String side = String.valueOf(trim.getTrimSpecification());
        List<Expression> arguments = new ArrayList<>(Stream.of(trim.getExpression(), trim.getFromExpression())
                .filter(Objects::nonNull)
                .map(this::bind)
                .toList());
        if (trim.isUsingFromKeyword()) {
            Collections.reverse(arguments);
        }
        return Functions.call(side.equals("LEADING") ? "ltrim" : side.equals("TRAILING") ? "rtrim" : "trim", arguments);
    }
}
