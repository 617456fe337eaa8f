package dev.pqlab.reader;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Labelled;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.vector.Batch;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * What a query engine does with a table: what it pushes down, how it fetches, and what it can decode. The scan and the
 * advisor ask this, and never a reader's name.
 *
 * @param title how messages name it
 * @param unpushedFunctions functions that it never skips through, even with {@link Technique#FUNCTIONS}
 * @param mergeGap ranges this many bytes apart or closer become one request
 * @param footerGuess bytes fetched from the end of a file in the hope that they hold its footer; 0 for just its length
 * @param batchRows how many rows are decoded, filtered and computed on at a time
 * @param chunkOverhead the bytes that take it as long to read as one more column chunk in a footer does
 */
public record Engine(
        String title,
        Set<Technique> techniques,
        Set<String> unpushedFunctions,
        int mergeGap,
        int footerGuess,
        int batchRows,
        Decoder decoder,
        Set<Unreadable> cannotRead,
        int chunkOverhead)
        implements Serializable {
    /** Measured for DuckDB by {@code bench/run overhead}, and assumed for an engine that gives no figure of its own. */
    private static final int USUAL_CHUNK_OVERHEAD = 2_300;

    /** What reads the engine's Parquet files. */
    public enum Decoder {
        /** pqlab's own scan, which follows a plan. */
        PQLAB,
        /** parquet-java's AvroParquetReader, which decides for itself what to fetch. */
        PARQUET_AVRO
    }

    /** Valid Parquet that some engines fail on, and that advice for them must avoid. */
    public enum Unreadable implements Labelled {
        BYTE_STREAM_SPLIT,
        /** Delta encoding whose differences overflow 32 bits, as DuckDB writes it. */
        OVERFLOWING_DELTAS,
        UUID,
        TIME,
        /** Timestamps in nanoseconds, unless they are stored as INT96. */
        NANOSECONDS,
        INTERVAL;

        public static Unreadable named(String label) {
            return Names.constant("encoding or type", label, values());
        }
    }

    public Engine {
        techniques = Set.copyOf(techniques);
        unpushedFunctions = Set.copyOf(unpushedFunctions);
        cannotRead = Set.copyOf(cannotRead);
        if (mergeGap < 0 || footerGuess < 0 || chunkOverhead < 0) {
            throw new BadRequestException("a reader's sizes in bytes cannot be negative");
        }
        if (batchRows < 1 || batchRows > Batch.MOST_ROWS) {
            throw new BadRequestException("a batch holds from 1 to " + Batch.MOST_ROWS + " rows");
        }
    }

    /** An engine that reads every file, and fetches nothing beyond what it needs. */
    public static Engine of(String title, Set<Technique> techniques, Decoder decoder) {
        return new Engine(title, techniques, Set.of(), 0, 0, Batch.ROWS, decoder, Set.of(), USUAL_CHUNK_OVERHEAD);
    }

    public boolean uses(Technique technique) {
        return techniques.contains(technique);
    }

    /** The same engine with some switches off. */
    public Engine without(Technique... dropped) {
        Set<Technique> left = new HashSet<>(techniques);
        Arrays.stream(dropped).forEach(left::remove);
        return new Engine(
                title, left, unpushedFunctions, mergeGap, footerGuess, batchRows, decoder, cannotRead, chunkOverhead);
    }

    /** Whether it judges all of a condition by summaries. */
    public boolean pushesDown(Condition condition) {
        return uses(Technique.FUNCTIONS)
                ? unpushedFunctions.isEmpty() || !condition.calls(unpushedFunctions)
                : condition.isPlain();
    }

    /** The part of a condition that it judges by summaries. That part chooses at least the same rows. */
    public Condition pushedPart(Condition condition) {
        if (pushesDown(condition)) {
            return condition;
        }
        return condition instanceof Junction junction
                ? Junction.of(
                        junction.all(),
                        junction.inputs().stream().map(this::pushedPart).toList())
                : Junction.TRUE;
    }

    /** Throws unless what it fetches can be planned without reading. */
    public void requirePlans() {
        if (decoder != Decoder.PQLAB) {
            throw new BadRequestException(
                    "the " + title + " reader cannot plan without reading; spark fetches as it does");
        }
    }
}
