package dev.pqlab.analysis.report;

import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.analysis.config.Readers;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Says what each layout and reader of an experiment is. */
final class ExperimentNames {
    private static final int MOST_TECHNIQUES_NAMED = 4;
    private static final String READS_EVERYTHING = "reads each needed column from end to end, and then filters";

    private static final Map<ReaderProfile, String> BUILT_IN = Map.of(
            ReaderProfile.EARLY, READS_EVERYTHING,
            ReaderProfile.LATE, "reads the filter's columns first, and the others only for matching rows",
            ReaderProfile.SKIP, "skips pages by their min and max, and then reads like late",
            ReaderProfile.STOCK, "is parquet-java's own reader, which builds a record of each row");

    private ExperimentNames() {}

    static Block layouts(Experiment experiment) {
        return new Block.Section(
                "Layouts",
                new Block.Text(experiment.layouts().entrySet().stream()
                        .map(layout -> layout.getKey() + ": " + words(layout.getValue()))
                        .toList()));
    }

    static Block readers(Experiment experiment) {
        boolean batchesDiffer =
                experiment.readers().stream().anyMatch(reader -> reader.engine().batchRows() != Batch.ROWS);
        return new Block.Section(
                "Readers",
                new Block.Text(experiment.readers().stream()
                        .map(reader -> reader.name() + ": " + words(reader, batchesDiffer))
                        .toList()));
    }

    private static String words(Experiment.Target target) {
        if (!target.families().isEmpty()) {
            return "an Avro file for each of " + counted(target.families().size(), "group")
                    + " of columns, and one for any others";
        }
        Experiment.Ingest ingest = target.ingest();
        String arrival = ingest == null
                ? ""
                : (ingest.batches() == 1
                                ? "; loaded at once"
                                : "; loaded in " + ingest.batches() + " batches, with a file for each")
                        + (ingest.compactEvery() == 0
                                ? ""
                                : "; merged into one file after every "
                                        + (ingest.compactEvery() == 1 ? "batch" : ingest.compactEvery() + " batches"));
        return target.layout().format().title() + "; " + LayoutText.of(target.layout()) + arrival;
    }

    private static String words(ReaderProfile reader, boolean batchesDiffer) {
        if (BUILT_IN.containsKey(reader)) {
            return BUILT_IN.get(reader);
        }
        Engine engine = reader.engine();
        Set<Technique> missing = EnumSet.allOf(Technique.class);
        missing.removeAll(engine.techniques());
        String how = engine.cpu() != null
                ? "reads "
                        + (Readers.bundledNames().contains(reader.name())
                                ? "what " + engine.title() + " reads"
                                : "like " + engine.title() + ", with the changes in its file")
                : missing.isEmpty()
                        ? "uses every technique that pqlab has"
                        : engine.techniques().isEmpty()
                                ? READS_EVERYTHING
                                : missing.size() <= MOST_TECHNIQUES_NAMED
                                        ? "uses every technique except " + named(missing)
                                        : "uses only " + named(engine.techniques());
        return how + (!batchesDiffer ? "" : ", " + counted(engine.batchRows(), "row") + " at a time");
    }

    private static String named(Set<Technique> techniques) {
        return techniques.stream()
                .sorted()
                .map(technique -> technique.label().replace('_', ' '))
                .collect(Collectors.joining(" and "));
    }
}
