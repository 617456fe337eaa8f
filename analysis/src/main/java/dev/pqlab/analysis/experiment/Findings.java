package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.snapshot.Snapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What an experiment measured. Every answer in it has been checked against the others.
 *
 * @param folder where the layouts' files are
 * @param answers by query; one that was only scanned has none
 * @param millis the median time of each read; empty unless the experiment asks for repeats
 * @param pages what each read did with the pages of the columns that it needed
 */
public record Findings(
        Experiment experiment,
        Path folder,
        Map<String, Snapshot> sources,
        Map<String, Answer> answers,
        Map<Experiment.Read, ReadLog> logs,
        Map<Experiment.Read, Double> millis,
        Map<String, Written> writes,
        Map<String, Stored> stored,
        Map<Experiment.Read, List<PageStrip>> pages) {
    /**
     * What a layout's files are like.
     *
     * @param fileBytes the size of each, by its name in read logs
     * @param memory null unless a view asks for it, and the layout is one Parquet file on this machine
     */
    public record Stored(
            TableProfile profile,
            Map<String, Long> fileBytes,
            @Nullable HeldMemory memory) {}

    /**
     * What a layout took to write, and takes to keep.
     *
     * @param besideBytes of its indexes, cube and copies
     * @param writtenBytes of all that was written, even if compaction later replaced it
     */
    public record Written(long bytes, long besideBytes, long writtenBytes, double millis) {
        public long storedBytes() {
            return bytes + besideBytes;
        }
    }
    /** A query with the first rows of its answer. */
    public record Answer(Query query, Batch firstRows, long rows) {}

    public Path report() {
        return new RunFolder(folder).report();
    }

    public ReadLog log(Experiment.Read read) {
        ReadLog log = logs.get(read);
        if (log == null) {
            throw new BadRequestException("the experiment has no " + read);
        }
        return log;
    }

    public Snapshot sourceOf(String layout) {
        return requireNonNull(sources.get(layout));
    }

    public Stored stored(String layout) {
        return requireNonNull(stored.get(layout));
    }

    public Written written(String layout) {
        return requireNonNull(writes.get(layout));
    }

    public Answer answer(String query) {
        return requireNonNull(answers.get(query));
    }

    public long bytes(Experiment.Read read) {
        return log(read).trace().total().known(Counter.BYTES_FETCHED);
    }

    /** A counter summed over the queries, each by its weight; null if some read could not observe it. */
    public @Nullable Long workload(String layout, String reader, Counter counter) {
        return total(
                experiment.queries().keySet().stream()
                        .map(query -> new Experiment.Read(query, layout, reader))
                        .toList(),
                counter);
    }

    /** Likewise, over some reads. */
    public @Nullable Long total(List<Experiment.Read> reads, Counter counter) {
        return reads.stream().anyMatch(read -> log(read).count(counter) == null)
                ? null
                : Long.valueOf(Math.round(weighted(
                        reads, read -> (double) log(read).trace().total().known(counter))));
    }

    /** The reads must have been timed. */
    public double totalMillis(List<Experiment.Read> reads) {
        return weighted(reads, read -> requireNonNull(millis.get(read)));
    }

    private double weighted(List<Experiment.Read> reads, ToDoubleFunction<Experiment.Read> measure) {
        return reads.stream()
                .mapToDouble(read -> experiment.weight(read.query()) * measure.applyAsDouble(read))
                .sum();
    }

    /** The reader that the finding is about: {@code full} if the experiment has it, else its first. */
    public String mainReader() {
        return (experiment.readers().contains(ReaderProfile.FULL)
                        ? ReaderProfile.FULL
                        : experiment.readers().get(0))
                .name();
    }
}
