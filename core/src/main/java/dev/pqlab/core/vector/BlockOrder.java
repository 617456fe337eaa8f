package dev.pqlab.core.vector;

import dev.pqlab.core.work.Workers;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Prepares many rows to be gathered in a new order. Gathering at random would miss the processor's cache for every
 * value. Once each block is in that order within itself, a gather only steps forward through each block.
 */
public final class BlockOrder {
    private static final int BLOCK_BITS = 17;

    private BlockOrder() {}

    /** Moves rows within the columns of a joined {@link BatchPile}, and changes the order to find them there. */
    public static void apply(Batch rows, int[] order, Workers workers) {
        if (order.length <= Math.max(Batch.MOST_ROWS, 2 << BLOCK_BITS)) {
            return;
        }
        int[][] blocks = new int[((order.length - 1) >>> BLOCK_BITS) + 1][];
        Arrays.setAll(blocks, block -> new int[Math.min(1 << BLOCK_BITS, order.length - (block << BLOCK_BITS))]);
        int[] filled = new int[blocks.length];
        for (int place = 0; place < order.length; place++) {
            int block = order[place] >>> BLOCK_BITS;
            blocks[block][filled[block]] = order[place];
            order[place] = (block << BLOCK_BITS) + filled[block]++;
        }
        // Text is the slowest, so it starts first.
        List<Vector> columns = IntStream.range(0, rows.width())
                .mapToObj(rows::column)
                .sorted(Comparator.comparing(column -> !(column instanceof BytesVector)))
                .toList();
        workers.forEach(columns, column -> {
            for (int block = 0; block < blocks.length; block++) {
                reorder(column, block << BLOCK_BITS, blocks[block]);
            }
        });
    }

    private static void reorder(Vector column, int from, int[] rows) {
        if (column instanceof DictionaryVector encoded) {
            System.arraycopy(encoded.select(rows, rows.length).ids(), 0, encoded.ids(), from, rows.length);
        } else {
            ((FlatVector) column).reorder(from, rows);
        }
    }
}
