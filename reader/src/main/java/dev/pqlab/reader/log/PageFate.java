package dev.pqlab.reader.log;

import java.util.Arrays;

/** What a read did with one data page. */
public enum PageFate {
    SKIPPED('.'),
    /** Not fetched, because summaries prove that all its rows match. */
    PROVEN('+'),
    READ('o'),
    MATCHED('#');

    private final char symbol;

    PageFate(char symbol) {
        this.symbol = symbol;
    }

    public char symbol() {
        return symbol;
    }

    public static PageFate of(char symbol) {
        return Arrays.stream(values())
                .filter(fate -> fate.symbol == symbol)
                .findFirst()
                .orElseThrow();
    }
}
