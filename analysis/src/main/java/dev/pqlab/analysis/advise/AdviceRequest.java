package dev.pqlab.analysis.advise;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.writer.Codec;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to advise on.
 *
 * @param tableNames what the SQL calls the table; empty to work it out
 * @param sampleRows the most rows to hold in memory; null for as many as suit a 2 GB heap
 * @param output where the layout file will go. Trials are written in a hidden folder beside it
 */
public record AdviceRequest(
        TableSource input,
        Path workload,
        List<String> tableNames,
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
                new Goal(reader, Pricing.LOCAL_REQUEST_COST, Codec.ZSTD, 1),
                null,
                1,
                output);
    }

    /**
     * What a layout is for, and what it may be.
     *
     * @param requestCost the bytes that one request is worth
     */
    public record Goal(ReaderProfile reader, long requestCost, Codec codec, int replicas) {
        public static final int MOST_REPLICAS = 6;

        public Goal {
            reader.engine().requirePlans();
            if (replicas < 1 || replicas > MOST_REPLICAS) {
                throw new BadRequestException("--replicas takes from 1 to " + MOST_REPLICAS + " copies");
            }
        }

        public Pricing pricing() {
            return new Pricing(requestCost, reader.engine().chunkOverhead());
        }
    }
}
