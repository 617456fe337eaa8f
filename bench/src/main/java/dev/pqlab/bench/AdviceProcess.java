package dev.pqlab.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pqlab.analysis.Workbench;
import dev.pqlab.analysis.advise.AdviceFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code pqlab advise} as a whole process: the files that it left, its answer, and its time. */
record AdviceProcess(AdviceFiles files, JsonNode answer, double millis) {
    static final Path FOLDER = Benchmarks.DATA.resolve("advice");
    static final String HEAP = "-Xmx2g";

    static AdviceProcess run(WorkloadTable table, String reader, String requestCost) throws Exception {
        return run(
                String.join("-", table.name(), reader, requestCost),
                table.file(),
                Path.of("data/workloads", table.name() + ".sql"),
                List.of("--reader=" + reader, "--request-cost=" + requestCost));
    }

    /** Its files get the name. */
    static AdviceProcess run(String name, Path table, Path workload, List<String> options) throws Exception {
        return run(name, table, workload, options, HEAP);
    }

    static AdviceProcess run(String name, Path table, Path workload, List<String> options, String heap)
            throws Exception {
        AdviceFiles files = new AdviceFiles(Files.createDirectories(FOLDER).resolve(name + ".yaml"));
        Path printed = FOLDER.resolve(name + ".json");
        ProcessBuilder command = new ProcessBuilder(
                        "bin/pqlab",
                        "advise",
                        table.toString(),
                        "--workload=" + workload,
                        "--out=" + files.layout(),
                        "--overwrite",
                        "--format=json")
                .redirectOutput(printed.toFile());
        command.command().addAll(options);
        command.environment().put("PQLAB_OPTS", heap);
        double millis = Processes.time(command);
        return new AdviceProcess(files, new ObjectMapper().readTree(printed.toFile()), millis);
    }

    /** The table as it is advised to be. */
    Path applied(Path table, String name) {
        return answer.get("keep").asBoolean()
                ? table
                : AdviceSuite.write(table, Workbench.layout(files.layout()), name);
    }

    /** What it says that a layout reads for the queries that it was given. */
    long statedBytes(String layout) {
        return answer.get("rows")
                .valueStream()
                .filter(row -> row.get(0).asText().equals(layout)
                        && row.get(2).asText().equals("own"))
                .findFirst()
                .orElseThrow()
                .get(4)
                .asLong();
    }
}
