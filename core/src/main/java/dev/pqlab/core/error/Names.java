package dev.pqlab.core.error;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Errors about names that match nothing. */
public final class Names {
    private static final int MOST_LISTED = 12;
    private static final int MOST_SLIPS = 2;

    private Names() {}

    /** For example: {@code unknown column "regoin"; did you mean "region"?} */
    public static BadRequestException unknown(String what, String name, Collection<String> known) {
        return new BadRequestException("unknown %s \"%s\"%s".formatted(what, name, hint(name, known)));
    }

    /** The constant whose name this is, in any letter case and with - or _. */
    public static <E extends Enum<E>> E constant(String what, String name, E[] constants) {
        return Arrays.stream(constants)
                .filter(constant -> constant.name().equalsIgnoreCase(name.replace('-', '_')))
                .findFirst()
                .orElseThrow(() -> unknown(
                        what,
                        name,
                        Arrays.stream(constants)
                                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                                .toList()));
    }

    /** The known name that a slip of the fingers could have made this one from. */
    public static Optional<String> nearest(String name, Collection<String> known) {
        return known.stream()
                .min(Comparator.comparingInt(candidate -> distance(name, candidate)))
                .filter(nearest -> distance(name, nearest) <= Math.max(1, Math.min(MOST_SLIPS, name.length() / 2)));
    }

    /** The nearest known name if one is close, else a list of them, to append to a message. */
    public static String hint(String name, Collection<String> known) {
        Optional<String> nearest = nearest(name, known);
        if (known.isEmpty() || nearest.isPresent()) {
            return nearest.map(near -> "; did you mean \"" + near + "\"?").orElse("");
        }
        String listed = known.stream().limit(MOST_LISTED).collect(Collectors.joining(", "));
        return "; choose from " + listed + (known.size() > MOST_LISTED ? ", ..." : "");
    }

    private static int distance(String name, String candidate) {
        String typed = name.toLowerCase(Locale.ROOT);
        String meant = candidate.toLowerCase(Locale.ROOT);
        int edits = new DamerauLevenshteinDistance().apply(typed, meant);
        return typed.length() > 2 && meant.contains(typed) ? Math.min(edits, 1) : edits;
    }
}
