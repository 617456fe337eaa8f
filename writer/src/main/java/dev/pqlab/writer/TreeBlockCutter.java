package dev.pqlab.writer;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.writer.order.CutTree;
import java.io.IOException;

/** Takes rows in a cut tree's order, followed by their leaf's number, and ends a block with each leaf. */
public final class TreeBlockCutter implements FormatOutput {
    private final FormatOutput output;
    private final int[] rowGroupOfLeaf;
    private final int tableWidth;
    private int leaf;

    public TreeBlockCutter(FormatOutput output, CutTree tree, int tableWidth) {
        this.output = output;
        this.tableWidth = tableWidth;
        rowGroupOfLeaf = tree.rowGroups();
    }

    @Override
    public void accept(Batch batch) {
        long[] leaves = ((LongVector) batch.column(tableWidth).flat()).values();
        Batch rows = batch.firstColumns(tableWidth);
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            int next = (int) leaves[from];
            if (rowGroupOfLeaf[next] != rowGroupOfLeaf[leaf]) {
                output.endRowGroup();
            } else if (next != leaf) {
                output.endPage();
            }
            leaf = next;
            while (to < rows.size() && leaves[to] == leaf) {
                to++;
            }
            output.accept(rows.slice(from, to - from));
        }
    }

    @Override
    public void finish() throws IOException {
        output.finish();
    }
}
