package dev.pqlab.core.function;

import static dev.pqlab.core.text.Plurals.counted;
import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** The scalar functions, by name. */
public final class Functions {
    static final int ANY_NUMBER = Integer.MAX_VALUE;

    private static final Functions ALL = new Functions();

    private final Map<String, Definition> definitions = new TreeMap<>();

    private record Definition(int fewest, int most, Function<CallArguments, Expression> build) {}

    private Functions() {
        TextFunctions.register(this);
        NumberFunctions.register(this);
        DateFunctions.register(this);
        DateTextFunctions.register(this);
        EpochFunctions.register(this);
        ChoiceFunctions.register(this);
    }

    /** Defines a function under each of some space-separated names. */
    void add(String names, int fewest, int most, Function<CallArguments, Expression> build) {
        for (String name : names.split(" ", -1)) {
            definitions.put(name, new Definition(fewest, most, build));
        }
    }

    /** Gives a function that is already defined another meaning for some arguments. */
    void overload(String name, Predicate<CallArguments> applies, Function<CallArguments, Expression> build) {
        Definition usual = requireNonNull(definitions.get(name));
        add(
                name,
                usual.fewest(),
                Math.max(2, usual.most()),
                call -> (applies.test(call) ? build : usual.build()).apply(call));
    }

    /** Returns the name, or throws if no function has it. */
    public static String requireKnown(String name) {
        if (!ALL.definitions.containsKey(name)) {
            List<String> known = new ArrayList<>(List.of("count", "sum", "min", "max", "avg"));
            known.addAll(ALL.definitions.keySet());
            throw new BadRequestException("pqlab has no function \"%s\"; %s"
                    .formatted(
                            name,
                            Names.nearest(name, known)
                                    .map(near -> "did you mean \"" + near + "\"?")
                                    .orElse("docs/sql.md lists the ones that it has")));
        }
        return name;
    }

    /** The same for the names that {@link Term#functions} gives, which include those of operators. */
    public static String requireKnownOrOperator(String name) {
        return Set.of(
                                "addition",
                                "multiplication",
                                "division",
                                "%",
                                "||",
                                "case",
                                "cast",
                                "date_cast",
                                "widening_cast",
                                "float_cast")
                        .contains(name)
                ? name
                : requireKnown(name);
    }

    public static Expression call(String name, List<Expression> arguments) {
        Definition definition = requireNonNull(ALL.definitions.get(requireKnown(name)));
        if (arguments.size() < definition.fewest() || arguments.size() > definition.most()) {
            String range = definition.fewest() == definition.most()
                    ? ""
                    : definition.most() == ANY_NUMBER ? " or more" : " to " + definition.most();
            throw new BadRequestException("%s takes %s, not %d"
                    .formatted(
                            name,
                            range.isEmpty()
                                    ? counted(definition.fewest(), "argument")
                                    : definition.fewest() + range + " arguments",
                            arguments.size()));
        }
        Expression result = definition.build().apply(new CallArguments(name, arguments));
        return result instanceof Call ? Literal.fold(result) : result;
    }
}
