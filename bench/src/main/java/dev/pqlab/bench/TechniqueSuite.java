package dev.pqlab.bench;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.analysis.experiment.Experiments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Each bundled technique as a whole process, with every read timed once, at a tenth, once and ten times its size. */
final class TechniqueSuite {
    private static final Pattern SIZE = Pattern.compile("(?m)^(table: .*generate: \\w+)(?:, scale: ([\\d.]+))?}");

    private TechniqueSuite() {}

    static void run(DuckDbPeer unused) throws Exception {
        Path folder = Files.createDirectories(Benchmarks.DATA.resolve("techniques"));
        Benchmarks.heading("Experiment", "A tenth (s)", "Its own size (s)", "Ten times (s)");
        for (String name : Experiments.BUNDLED.subList(1, Experiments.BUNDLED.size())) {
            List<String> cells = new ArrayList<>(List.of("`" + name + "`"));
            String yaml = Files.readString(Path.of("data", "experiments", name + ".yaml"))
                    .replaceFirst("repeats: \\d+", "repeats: 1");
            for (double factor : new double[] {0.1, 1, 10}) {
                Path file = Files.writeString(
                        folder.resolve(name + ".yaml"),
                        SIZE.matcher(yaml)
                                .replaceFirst(size -> size.group(1) + ", scale: "
                                        + factor * Double.parseDouble(requireNonNullElse(size.group(2), "1"))
                                        + "}"));
                cells.add(Benchmarks.millis(Processes.time(new ProcessBuilder(
                                "bin/pqlab",
                                "run",
                                file.toString(),
                                "--out",
                                folder.resolve(name).toString()))
                        / 1000));
            }
            Benchmarks.row(cells.toArray(String[]::new));
        }
    }
}
