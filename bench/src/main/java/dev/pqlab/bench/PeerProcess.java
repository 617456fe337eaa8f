package dev.pqlab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** A library in a JVM of its own, which has none of pqlab's options and lives as long as this. */
public final class PeerProcess implements AutoCloseable {
    private static final Path LOG = Benchmarks.DATA.resolve("peer.log");

    private final Process process;

    private PeerProcess(String javaHome, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(javaHome, "bin", "java").toString(),
                "-Xmx2g",
                "-XX:+UseParallelGC",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.appendTo(LOG.toFile()))
                .start();
    }

    static PeerProcess hardwood(String javaHome) throws IOException {
        return new PeerProcess(
                javaHome,
                "--add-modules=jdk.incubator.vector",
                "bench/src/main/java/dev/pqlab/bench/HardwoodPeer.java");
    }

    static PeerProcess parquetAvro() throws IOException {
        return new PeerProcess(System.getProperty("java.home"), ParquetAvroPeer.class.getName());
    }

    /** The peer's side: answers each named question on its file, until the input ends. */
    public static void serve(BiFunction<String, Path, List<String>> answer) {
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .map(line -> line.split(" ", 2))
                .forEach(request ->
                        System.out.println(String.join(";", answer.apply(request[0], Path.of(request[1])))));
    }

    List<String> rows(String question, Path file) throws IOException {
        process.outputWriter(UTF_8).write(question + " " + file + "\n");
        process.outputWriter(UTF_8).flush();
        String answer = process.inputReader(UTF_8).readLine();
        if (answer == null) {
            throw new IOException("the peer failed; see " + LOG);
        }
        return List.of(answer.split(";", -1));
    }

    @Override
    public void close() {
        process.destroy();
    }
}
