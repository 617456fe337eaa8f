package dev.pqlab.bench;

import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Layout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Planning ever more files, and the sorted rewrite on Spark beside the launcher's. */
final class ScaleSuite {
    private ScaleSuite() {}

    static void runPlanning(DuckDbPeer unused) throws Exception {
        Path one = Pqlab.meters("meters-tiny.parquet", 1, Layout.of(FileFormat.PARQUET));
        Benchmarks.heading("Files", "Time (ms)", "For each file (ms)");
        for (int files : new int[] {1000, 10_000, 40_000}) {
            Path folder = Benchmarks.once(Benchmarks.DATA.resolve("files-" + files), hidden -> {
                Path own = Files.copy(one, Files.createDirectory(hidden).resolve("0.parquet"));
                for (int file = 1; file < files; file++) {
                    Files.createLink(hidden.resolve(file + ".parquet"), own);
                }
            });
            double millis = Processes.time(new ProcessBuilder(
                    "bin/pqlab", "explain", "--plan-only", DuckDbPeer.on(folder, MeterSuite.QUESTION)));
            Benchmarks.row(
                    NumberText.count((long) files),
                    Benchmarks.millis(millis),
                    String.format(Locale.ROOT, "%.2f", millis / files));
        }
    }

    static void runSpark(DuckDbPeer unused) throws Exception {
        Path jar = Path.of("spark", "target", "pqlab-spark.jar");
        if (!Files.exists(jar)) {
            System.out.println("Skipped: this needs mvn -Pscale -DskipTests package.");
            return;
        }
        Benchmarks.heading("Scale", "MB", "Launcher (s)", "Spark (s)");
        for (int scale : new int[] {1, 10}) {
            Path input = RewriteSuite.lineitem(scale);
            double alone = Processes.time(RewriteSuite.write(
                    input, Benchmarks.DATA.resolve("sorted-by-pqlab.parquet"), "l_shipdate", "-Xmx4g"));
            double spread = Processes.time(new ProcessBuilder(
                    "spark/home/submit",
                    "--master=local-cluster[2,1,2048]",
                    "--executor-memory=2g",
                    jar.toString(),
                    "write",
                    input.toString(),
                    Benchmarks.DATA.resolve("sorted-by-spark").toString(),
                    "--sort=l_shipdate",
                    "--overwrite"));
            Benchmarks.row(
                    String.valueOf(scale),
                    Benchmarks.megabytes(Files.size(input)),
                    Benchmarks.millis(alone / 1000),
                    Benchmarks.millis(spread / 1000));
        }
    }
}
