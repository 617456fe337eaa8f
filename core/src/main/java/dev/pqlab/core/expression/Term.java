package dev.pqlab.core.expression;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** A node of a bound expression or condition. Terms that compute the same thing in the same way are equal. */
public interface Term {
    List<? extends Term> inputs();

    /** Whether some input makes evaluation throw, so that it must not see rows that the query excludes. */
    default boolean canFail() {
        for (Term input : inputs()) {
            if (input.canFail()) {
                return true;
            }
        }
        return false;
    }

    /** The columns of the batch that this reads. */
    default BitSet slots() {
        BitSet slots = new BitSet();
        for (Term input : inputs()) {
            slots.or(input.slots());
        }
        return slots;
    }

    /** Whether the min and max of its columns can ever say anything about it, beyond a zone of one value. */
    default boolean canBeJudged() {
        return false;
    }

    /** The name of its own function, as reader files give it. */
    default Optional<String> function() {
        return Optional.empty();
    }

    /** The names of all the functions that it calls, the outermost first. */
    default List<String> functions() {
        List<String> names = new ArrayList<>();
        function().ifPresent(names::add);
        for (Term input : inputs()) {
            names.addAll(input.functions());
        }
        return names;
    }
}
