package dev.pqlab.reader.format.csv;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Where the fields of some columns are in each row of a block. The first pass notes them, so that a scan need not parse the block
 * again, and converts only the fields that it comes to.
 */
final class FieldPlaces {
    /** A place is a field's start among the block's characters, its length in seven bits, and whether it is quoted. */
    private static final int LONGEST_FIELD = 127;

    /** For each of the file's columns, its number among those that are noted, or -1. */
    private final int[] numbers;

    private final int width;
    private int[] places;
    private int rows;
    private boolean complete = true;

    FieldPlaces(BitSet columns, int fileWidth) {
        numbers = new int[fileWidth];
        int count = 0;
        for (int column = 0; column < fileWidth; column++) {
            numbers[column] = columns.get(column) ? count++ : -1;
        }
        width = count;
        places = new int[width];
    }

    /** Notes a field of the current record, in one of the columns that it has. */
    void add(int column, int start, int length, boolean quoted) {
        complete &= start < 1 << (Integer.SIZE - Byte.SIZE) && length <= LONGEST_FIELD;
        places[rows * width + numbers[column]] = start << Byte.SIZE | length << 1 | (quoted ? 1 : 0);
    }

    /** Says that some field is not found at its place. */
    void giveUp() {
        complete = false;
    }

    /** Keeps the current record. The fields of one that is no row are overwritten by the next. */
    void endRow() {
        rows++;
        places = IntArrays.grow(places, (rows + 1) * width);
    }

    /** Null if some field could not be noted. */
    @Nullable
    FieldPlaces finish() {
        places = IntArrays.trim(places, rows * width);
        return complete ? this : null;
    }

    long bytes() {
        return (long) Integer.BYTES * (places.length + numbers.length);
    }

    boolean has(int column) {
        return numbers[column] >= 0;
    }

    /** Points a cell, which has the block's characters, at a field. */
    void find(int row, int column, Cell field) {
        int place = places[row * width + numbers[column]];
        field.start = place >>> Byte.SIZE;
        field.end = field.start + (place >>> 1 & LONGEST_FIELD);
        field.quoted = (place & 1) != 0;
    }
}
