package dev.pqlab.spark;

import dev.pqlab.reader.scan.FileScan;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * One task's share of a table: some row groups of a Parquet file, or all of another file.
 *
 * @param number its place among the table's pieces
 * @param file the file's name, as logs have it
 */
record Piece(int number, String file, int firstRowGroup, int endRowGroup) implements Serializable {
    private static final long MOST_BYTES = 128 << 20;
    private static final int PIECES_PER_CORE = 2;

    /** Scans the piece's share of a table that is just its file. */
    Iterator<Morsel> read(Table table, Scan scan) {
        FileScan whole = table.files(scan).next();
        return whole.read(whole.plan().slice(firstRowGroup, endRowGroup));
    }

    /** Into how many pieces to cut a table, so that each is small and every core has some. */
    static int countFor(long bytes, JavaSparkContext spark) {
        return (int) Math.max((long) PIECES_PER_CORE * spark.defaultParallelism(), bytes / MOST_BYTES);
    }

    /**
     * Divides the row groups that are to be read into about the given number of pieces. The pieces also cover the
     * skipped row groups, so that their logs add up to the file's.
     */
    static List<Piece> of(Map<String, List<Integer>> rowGroupsOfFile, int wanted) {
        long all = rowGroupsOfFile.values().stream().mapToLong(List::size).sum();
        int each = (int) Math.max(1, all / wanted);
        List<Piece> pieces = new ArrayList<>();
        rowGroupsOfFile.forEach((file, groups) -> {
            for (int first = 0; first < groups.size(); first += each) {
                pieces.add(new Piece(
                        pieces.size(),
                        file,
                        first == 0 ? 0 : groups.get(first),
                        first + each < groups.size() ? groups.get(first + each) : Integer.MAX_VALUE));
            }
        });
        return pieces;
    }

    /** Small pieces share a task. */
    static JavaRDD<Piece> spread(List<Piece> pieces, int wanted, JavaSparkContext spark) {
        return spark.parallelize(pieces, Math.max(1, Math.min(pieces.size(), 2 * wanted)));
    }
}
