package dev.pqlab.analysis.advise;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.analysis.config.PriceFiles;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.cost.Bill;
import dev.pqlab.reader.cost.PriceList;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.Codec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What to advise on.
 *
 * @param tableNames what the SQL calls the table; empty to work it out
 * @param otherTables the workload's other tables by name, such as the dimensions that it is joined with
 * @param sampleRows the most rows to hold in memory; null for as many as suit a 2 GB heap
 * @param output where the layout file will go. Trials are written in a hidden folder beside it
 */
public record AdviceRequest(
        TableSource input,
        Path workload,
        List<String> tableNames,
        Map<String, Path> otherTables,
        Goal goal,
        @Nullable Integer sampleRows,
        long seed,
        Path output) {
    private static final int MOST_SAMPLE_ROWS = 200_000_000;
    private static final int FEWEST_SAMPLE_ROWS = 10_000;

    public AdviceRequest {
        if (sampleRows != null && (sampleRows < FEWEST_SAMPLE_ROWS || sampleRows > MOST_SAMPLE_ROWS)) {
            throw new BadRequestException("--sample-rows takes from " + FEWEST_SAMPLE_ROWS + " to " + MOST_SAMPLE_ROWS);
        }
    }
    /** For one copy in zstd on a local disk, as the command advises by default. */
    public static AdviceRequest of(TableSource input, Path workload, ReaderProfile reader, Path output) {
        return new AdviceRequest(
                input,
                workload,
                List.of(),
                Map.of(),
                new Goal(reader, null, Codec.ZSTD, 1, PriceFiles.suiting(Pricing.LOCAL_REQUEST_COST)),
                null,
                1,
                output);
    }

    /** With one more table, by the name that the SQL calls it. */
    public AdviceRequest withTable(String name, Path table) {
        return new AdviceRequest(
                input, workload, tableNames, others().with(name, table).named(), goal, sampleRows, seed, output);
    }

    Catalog others() {
        return new Catalog(otherTables, input.csv(), input.notes());
    }

    /** With the reader as it reads a table of some format. */
    AdviceRequest on(@Nullable TableFormat format) {
        Goal own = new Goal(goal.reader.on(format), goal.givenRequestCost, goal.codec, goal.replicas, goal.prices);
        return new AdviceRequest(input, workload, tableNames, otherTables, own, sampleRows, seed, output);
    }

    /** The same for one of the other tables. */
    AdviceRequest about(String name, TableSource table, Path layout) {
        return new AdviceRequest(table, workload, List.of(name), otherTables, goal, sampleRows, seed, layout);
    }

    /**
     * What a layout is for, and what it may be.
     *
     * @param givenRequestCost the bytes that one request is worth; null to go by the prices
     */
    public record Goal(
            ReaderProfile reader, @Nullable Long givenRequestCost, Codec codec, int replicas, PriceList prices) {
        public static final int MOST_REPLICAS = 6;

        /** With the bundled prices of the storage that suits the cost of a request. */
        public Goal(ReaderProfile reader, long requestCost, Codec codec, int replicas) {
            this(reader, requestCost, codec, replicas, PriceFiles.suiting(requestCost));
        }

        public Goal {
            reader.engine().requirePlans();
            if (replicas < 1 || replicas > MOST_REPLICAS) {
                throw new BadRequestException("--replicas takes from 1 to " + MOST_REPLICAS + " copies");
            }
        }

        public long requestCost() {
            return requireNonNullElse(givenRequestCost, prices.requestCost());
        }

        /** For one scan. */
        public Bill billOf(Usage usage) {
            return prices.of(usage, reader.engine().cpu());
        }

        /** For some scans, each by its weight. The list has an entry for each. */
        public Bill billOf(Workload workload, List<Usage> usages) {
            return IntStream.range(0, usages.size())
                    .mapToObj(scan -> billOf(usages.get(scan))
                            .times(workload.scans().get(scan).weight()))
                    .reduce(Bill.NOTHING, Bill::plus);
        }

        public Pricing pricing() {
            return new Pricing(requestCost(), reader.engine().chunkOverhead());
        }

        /** Whether {@link #pricingNear} may differ from {@link #pricing}: on a local disk, for an engine that has been timed. */
        boolean isPricingOpen() {
            return givenRequestCost == null
                    && requestCost() == Pricing.LOCAL_REQUEST_COST
                    && reader.engine().cpu() != null;
        }

        /**
         * Lowers the price of a request until saving 1% of these scans' time is worth as much as saving 1% of their
         * bytes. An engine spends most of its time opening many files. At the usual price, the search would read far
         * more to save a little time.
         */
        Pricing pricingNear(Workload workload, List<Usage> usages) {
            double bytesPerSecond =
                    workload.total(usages).bytes() / billOf(workload, usages).seconds();
            double secondsPerRequest =
                    billOf(Usage.of(0, 1)).seconds() - billOf(Usage.NOTHING).seconds();
            double share = Math.min(1, bytesPerSecond * secondsPerRequest / (double) requestCost());
            return new Pricing(Math.max(1, Math.round(share * (double) requestCost())), (int)
                    (share * reader.engine().chunkOverhead()));
        }
    }
}
