package dev.pqlab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Hardwood, which needs Java 21, in a process of its own that lives as long as this. */
final class HardwoodPeer implements AutoCloseable {
    static final String JAVA_VARIABLE = "HARDWOOD_JAVA_HOME";

    private final Process process;

    HardwoodPeer(String javaHome) throws IOException {
        process = new ProcessBuilder(
                        Path.of(javaHome, "bin", "java").toString(),
                        "-Xmx2g",
                        "-XX:+UseParallelGC",
                        "--add-modules=jdk.incubator.vector",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "bench/src/main/java/dev/pqlab/bench/HardwoodServer.java")
                .redirectError(Benchmarks.DATA.resolve("hardwood.log").toFile())
                .start();
    }

    List<String> rows(HandScan scan, Path file) throws IOException {
        process.outputWriter(UTF_8).write(scan.name() + " " + file + "\n");
        process.outputWriter(UTF_8).flush();
        String answer = process.inputReader(UTF_8).readLine();
        if (answer == null) {
            throw new IOException("Hardwood failed; see hardwood.log in " + Benchmarks.DATA);
        }
        return List.of(answer.split(";", -1));
    }

    @Override
    public void close() {
        process.destroy();
    }
}
