package dev.pqlab.advisor.estimate;

import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.workload.WeightedScan;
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

    public static BlockPrices of(TrialSetup setup, TableSample table, ColumnSizes sizes, WeightedScan scan) {
        BitSet columns = table.columnsOf(scan.spec());
        int count = columns.cardinality();
        int filtered = scan.spec().filterSlots().cardinality();
        long apart = columns.stream().filter(column -> !columns.get(column + 1)).count();
        boolean paged = setup.skipsPages() && filtered > 0;
        boolean twoPhases = setup.engine().uses(Technique.LATE_MATERIALIZATION) && filtered > 0 && filtered < count;
        double requests = paged ? 2.0 * apart + count : (double) apart + (twoPhases ? 1 : 0);
        double probes = setup.engine().uses(Technique.DICTIONARY_FILTER)
                        && !setup.engine().uses(Technique.FRUGAL_PROBES)
                ? filtered
                : 0;
        Pricing pricing = setup.pricing();
        double weight = scan.weight();
        return new BlockPrices(
                weight * columns.stream().mapToDouble(sizes.perRow()::getDouble).sum(),
                weight
                        * pricing.of(Usage.of(
                                columns.stream()
                                        .mapToDouble(sizes.perChunk()::getDouble)
                                        .sum(),
                                requests + probes)),
                setup.skipsPages() ? weight * count * PAGE_HEADER_BYTES : 0,
                paged ? weight * (count * OFFSET_INDEX_BYTES + filtered * COLUMN_INDEX_BYTES) : 0,
                paged ? pricing.of(Usage.of(0, weight * count)) : 0,
                weight
                        * table.leaves()
                        * pricing.of(Usage.of(FOOTER_BYTES_PER_CHUNK, 0).plus(Usage.ofChunks(1))));
    }
}
