package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.log.ReadLog;
import java.util.Map;

/**
 * What an experiment measured. Every answer in it has been checked against the others.
 *
 * @param fileBytes the size of each layout's file
 */
public record Findings(
        Experiment experiment,
        Map<String, Long> fileBytes,
        Map<String, Answer> answers,
        Map<Experiment.Read, ReadLog> logs) {
    /** A query with the first rows of its answer. */
    public record Answer(Query query, Batch firstRows, long rows) {}

    public ReadLog log(Experiment.Read read) {
        return requireNonNull(logs.get(read));
    }

    public Answer answer(String query) {
        return requireNonNull(answers.get(query));
    }
}
