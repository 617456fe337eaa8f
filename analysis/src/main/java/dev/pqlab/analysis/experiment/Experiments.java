package dev.pqlab.analysis.experiment;

import dev.pqlab.analysis.config.YamlFile;
import dev.pqlab.core.io.Locations;
import dev.pqlab.reader.csv.CsvOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Loads experiments: those bundled with pqlab by name, and others from YAML files. */
public final class Experiments {
    public static final String DEFAULT = "meters";

    /** The meter experiment, and one for each technique of a column store. */
    public static final List<String> BUNDLED = List.of(
            DEFAULT,
            "encodings",
            "wide-table",
            "encoded-execution",
            "vectorized",
            "bloom-lookup",
            "star-join",
            "bitmap-index",
            "replicas",
            "column-families",
            "ingest",
            "cube");

    private static final YamlFile<ExperimentFile> FILES =
            new YamlFile<>("experiment", 1, ExperimentFile.class, BUNDLED);

    private Experiments() {}

    public static Experiment load(String nameOrPath) {
        return load(nameOrPath, CsvOptions.DEFAULT, note -> {});
    }

    /** Paths in the file are relative to it. Its table is read with the given options if it is CSV. */
    public static Experiment load(String nameOrPath, CsvOptions csv, Consumer<String> notes) {
        Path folder = Locations.of(nameOrPath).resolveSibling("");
        return FILES.load(nameOrPath, List.of(), (name, file) -> file.check(name, folder, csv, notes));
    }
}
