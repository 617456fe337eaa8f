package dev.pqlab.scale;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** A finished process. */
record Run(int status, String out, String err) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    static Run of(Map<String, String> environment, Stream<?> command) {
        try {
            Path out = Files.createTempFile("pqlab", ".out");
            Path err = Files.createTempFile("pqlab", ".err");
            ProcessBuilder builder = new ProcessBuilder(
                            command.map(String::valueOf).toList())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("AWS_") || name.startsWith("HADOOP_"));
            builder.environment()
                    .putAll(Map.of("AWS_EC2_METADATA_DISABLED", "true", "JAVA_HOME", System.getProperty("java.home")));
            builder.environment().putAll(environment);
            Process process = builder.start();
            if (!process.waitFor(5, TimeUnit.MINUTES)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly().waitFor();
            }
            Run run = new Run(process.exitValue(), Files.readString(out), Files.readString(err));
            Files.delete(out);
            Files.delete(err);
            return run;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static Run pqlab(Map<String, String> environment, Object... arguments) {
        return of(environment, Stream.concat(Stream.of(ROOT.resolve("bin/pqlab")), Arrays.stream(arguments)));
    }

    /** The output of a command on local files, which must succeed. */
    static String locally(Object... arguments) {
        return pqlab(Map.of(), arguments).succeeded();
    }

    /** Returns the output. */
    String succeeded() {
        assertThat(status)
                .as(() -> err.lines()
                        .filter(line -> !line.contains(" INFO "))
                        .limit(60)
                        .collect(Collectors.joining("\n")))
                .isZero();
        return out;
    }

    /** Returns the errors. */
    String failed() {
        assertThat(status).as(out).isNotZero();
        return err;
    }

    /** Writes Hadoop's settings to a new folder, and returns the environment that names it. */
    static Map<String, String> configured(Path folder, Map<String, String> settings) throws IOException {
        Configuration site = new Configuration(false);
        settings.forEach(site::set);
        try (OutputStream out =
                Files.newOutputStream(Files.createDirectories(folder).resolve("core-site.xml"))) {
            site.writeXml(out);
        }
        return Map.of("HADOOP_CONF_DIR", folder.toString());
    }
}
