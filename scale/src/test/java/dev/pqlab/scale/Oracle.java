package dev.pqlab.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.testkit.DuckDb;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** A real engine that answers SQL. */
interface Oracle extends AutoCloseable {
    /** The first value of each row, as text. */
    List<String> ask(String sql) throws IOException, SQLException;

    @Override
    void close() throws SQLException;

    static Oracle duckDb() throws SQLException {
        DuckDb duck = new DuckDb();
        return new Oracle() {
            @Override
            public List<String> ask(String sql) throws SQLException {
                return duck.firstColumn(sql);
            }

            @Override
            public void close() throws SQLException {
                duck.close();
            }
        };
    }

    static Oracle spark(Path folder) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                        "-Dfile.encoding=UTF-8",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Run.ROOT.resolve("spark/home/target/jars") + "/*",
                        "src/test/java/dev/pqlab/scale/SparkShell.java",
                        folder.resolve("warehouse").toString())
                .redirectError(folder.resolve("spark.log").toFile());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        Process process = builder.start();
        BufferedReader answers = process.inputReader(UTF_8);
        BufferedWriter statements = process.outputWriter(UTF_8);
        return new Oracle() {
            @Override
            public List<String> ask(String sql) throws IOException {
                statements.append(sql).append('\n').flush();
                String answer = answers.readLine();
                assertThat(answer).as(sql).startsWith("rows");
                return Arrays.stream(answer.split("\t", -1)).skip(1).toList();
            }

            @Override
            public void close() {
                process.destroy();
                process.onExit().join();
            }
        };
    }
}
