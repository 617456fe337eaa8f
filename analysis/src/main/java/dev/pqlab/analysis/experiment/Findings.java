package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What an experiment measured. Every answer in it has been checked against the others.
 *
 * @param folder where the layouts' files are
 * @param millis the median time of each read; empty unless the experiment asks for repeats
 */
public record Findings(
        Experiment experiment,
        Path folder,
        Map<String, TableSource> sources,
        Map<String, Answer> answers,
        Map<Experiment.Read, ReadLog> logs,
        Map<Experiment.Read, Double> millis) {
    /** A query with the first rows of its answer. */
    public record Answer(Query query, Batch firstRows, long rows) {}

    public ReadLog log(Experiment.Read read) {
        return requireNonNull(logs.get(read));
    }

    public TableSource sourceOf(String layout) {
        return requireNonNull(sources.get(layout));
    }

    public long fileBytes(String layout) {
        return requireNonNull(
                log(new Experiment.Read(answers.keySet().iterator().next(), layout, mainReader()))
                        .trace()
                        .total()
                        .get(Counter.TABLE_BYTES));
    }

    public Answer answer(String query) {
        return requireNonNull(answers.get(query));
    }

    public long bytes(Experiment.Read read) {
        return requireNonNull(log(read).trace().total().get(Counter.BYTES_FETCHED));
    }

    /** A counter summed over the queries, each by its weight; null if some read could not observe it. */
    public @Nullable Long workload(String layout, String reader, Counter counter) {
        boolean observed = experiment.queries().keySet().stream()
                .allMatch(query -> log(new Experiment.Read(query, layout, reader))
                                .trace()
                                .total()
                                .get(counter)
                        != null);
        return observed
                ? Long.valueOf(Math.round(weighted(layout, reader, read ->
                        (double) requireNonNull(log(read).trace().total().get(counter)))))
                : null;
    }

    public OptionalDouble workloadMillis(String layout, String reader) {
        return millis.isEmpty()
                ? OptionalDouble.empty()
                : OptionalDouble.of(weighted(layout, reader, read -> requireNonNull(millis.get(read))));
    }

    private double weighted(String layout, String reader, ToDoubleFunction<Experiment.Read> measure) {
        return experiment.queries().keySet().stream()
                .mapToDouble(query ->
                        experiment.weight(query) * measure.applyAsDouble(new Experiment.Read(query, layout, reader)))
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
