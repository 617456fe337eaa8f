package dev.pqlab.writer.order;

/** A path through every cell of a grid of several dimensions. */
public enum Curve {
    /** Interleaves the bits of the coordinates, and so jumps between quadrants. */
    Z_ORDER,
    /** Only ever steps to a neighbouring cell. */
    HILBERT;

    static final int MOST_KEYS = 15;

    /** Bits for each coordinate, so that a position fits a long. */
    static int bitsFor(int dimensions) {
        return Math.min(Short.SIZE, (Long.SIZE - 1) / dimensions);
    }

    /** How far along the curve a cell is. The coordinates may be changed. */
    long position(int[] cell, int bits) {
        if (this == HILBERT) {
            transpose(cell, bits);
        }
        long position = 0;
        for (int bit = bits - 1; bit >= 0; bit--) {
            for (int coordinate : cell) {
                position = position << 1 | (coordinate >>> bit & 1);
            }
        }
        return position;
    }

    /** Skilling's method (2004): reflects and exchanges coordinates until their interleaved bits follow the curve. */
    private static void transpose(int[] cell, int bits) {
        for (int bit = bits - 1; bit > 0; bit--) {
            int below = (1 << bit) - 1;
            for (int axis = 0; axis < cell.length; axis++) {
                int set = -(cell[axis] >>> bit & 1);
                int exchanged = (cell[0] ^ cell[axis]) & below & ~set;
                cell[axis] ^= exchanged;
                cell[0] ^= exchanged | (below & set);
            }
        }
        for (int axis = 1; axis < cell.length; axis++) {
            cell[axis] ^= cell[axis - 1];
        }
        int flips = 0;
        for (int bit = bits - 1; bit > 0; bit--) {
            flips ^= ((1 << bit) - 1) & -(cell[cell.length - 1] >>> bit & 1);
        }
        for (int axis = 0; axis < cell.length; axis++) {
            cell[axis] ^= flips;
        }
    }
}
