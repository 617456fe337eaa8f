package dev.pqlab.analysis.advise.cost;

import dev.pqlab.analysis.advise.workload.WeightedScan;
import dev.pqlab.reader.Technique;
import java.util.BitSet;

/**
 * About what one scan pays, times its weight, for each thing that min and max leave it to read. This only ranks
 * candidates: late materialization, probes and merged gaps show when one is written and scanned.
 *
 * @param row for each of the table's rows
 * @param rowGroup for each row group that is kept
 * @param page for each page that is kept
 * @param indexedPage for each page of a row group that is kept
 * @param run for each stretch of neighbouring pages
 * @param footer for each row group of the file, kept or not
 */
public record BlockPrices(double row, double rowGroup, double page, double indexedPage, double run, double footer) {
    private static final int FOOTER_BYTES_PER_CHUNK = 110;
    private static final int PAGE_HEADER_BYTES = 60;
    private static final int OFFSET_INDEX_BYTES = 11;
    private static final int COLUMN_INDEX_BYTES = 20;

    public static BlockPrices of(Lab lab, TableSample table, ColumnSizes sizes, WeightedScan scan) {
        BitSet columns = table.columnsOf(scan.spec());
        int count = columns.cardinality();
        int filtered = scan.spec().filterSlots().cardinality();
        long apart = columns.stream().filter(column -> !columns.get(column + 1)).count();
        boolean paged = lab.skipsPages() && filtered > 0;
        boolean twoPhases = lab.reader().uses(Technique.LATE_MATERIALIZATION) && filtered > 0 && filtered < count;
        double requests = paged ? 2.0 * apart + count : (double) apart + (twoPhases ? 1 : 0);
        double probes =
                lab.reader().uses(Technique.DICTIONARY_FILTER) && !lab.reader().uses(Technique.FRUGAL_PROBES)
                        ? filtered
                        : 0;
        double price = (double) lab.pricing().requestCost();
        double weight = scan.weight();
        return new BlockPrices(
                weight * columns.stream().mapToDouble(sizes.perRow()::getDouble).sum(),
                weight
                        * (columns.stream()
                                        .mapToDouble(sizes.perChunk()::getDouble)
                                        .sum()
                                + (requests + probes) * price),
                lab.skipsPages() ? weight * count * PAGE_HEADER_BYTES : 0,
                paged ? weight * (count * OFFSET_INDEX_BYTES + filtered * COLUMN_INDEX_BYTES) : 0,
                paged ? weight * count * price : 0,
                weight
                        * table.leaves()
                        * (FOOTER_BYTES_PER_CHUNK + lab.pricing().chunkOverhead()));
    }
}
