package dev.pqlab.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Runs scripts in a folder, with the launcher on the PATH and the tests' own JDK unless the environment names another.
 */
record Shell(Path folder, Map<String, String> environment) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    /** What a script that succeeded printed. */
    record Printed(String out, String err) {}

    Printed run(String script) throws IOException, InterruptedException {
        Path file =
                Files.writeString(Files.createTempFile(folder, ".script", ""), "PATH=$JAVA_HOME/bin:$PATH\n" + script);
        Path errors = Files.createTempFile(folder, ".errors", "");
        ProcessBuilder builder = new ProcessBuilder("bash", "-e", file.toString())
                .directory(folder.toFile())
                .redirectError(errors.toFile());
        builder.environment()
                .keySet()
                .removeIf(name -> name.endsWith("JAVA_OPTIONS") || name.equals("JAVA_TOOL_OPTIONS"));
        builder.environment().merge("PATH", ROOT.resolve("bin").toString(), (path, bin) -> bin + ":" + path);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        int status = process.waitFor();
        Printed printed = new Printed(out, Files.readString(errors));
        assertThat(status).as("%s%n%s", script, printed).isZero();
        return printed;
    }
}
