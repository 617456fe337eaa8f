package dev.pqlab.core.error;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A constant that users name in options and files. */
public interface Labelled {
    String name();

    /** The name as users write it. */
    default String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    static List<String> labels(Labelled... constants) {
        return Arrays.stream(constants).map(Labelled::label).toList();
    }
}
