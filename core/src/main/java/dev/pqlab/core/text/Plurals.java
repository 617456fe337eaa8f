package dev.pqlab.core.text;

import java.util.Locale;

/** Counts in sentences. */
public final class Plurals {
    private Plurals() {}

    /** A number with a noun, as in "1 file" and "2,000 files". The noun's plural must end in a plain s. */
    public static String counted(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
