package dev.pqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectTest {
    @TempDir
    Path folder;

    private Path sales() {
        Invocation.of("generate", "sales", "--scale", 0.1, "--out", folder);
        return folder.resolve("sales.parquet");
    }

    private Path crumbled() {
        Path table = folder.resolve("crumbled.parquet");
        Invocation.of("write", sales(), table, "--row-group-rows", 100, "--bloom", "order_id");
        return table;
    }

    @Test
    void aHealthyTableGetsOneLineAndPassesTheCheck() {
        Invocation run = Invocation.of("inspect", sales(), "--check");

        assertThat(run.out()).endsWith("\n\nNo problems found. To fit the layout to your queries, run pqlab advise.\n");
        assertThat(run.status()).isZero();
    }

    @Test
    void onlyTheCheckFailsOnFindingsAndItCanAcceptSome() {
        Path table = crumbled();

        assertThat(Invocation.of("inspect", table).status()).isZero();
        assertThat(Invocation.of("inspect", table, "--check"))
                .matches(run -> run.status() == 1 && run.err().contains("small_row_groups, large_footers"));
        assertThat(Invocation.of("inspect", table, "--check", "--ignore", "small_row_groups,large-footers")
                        .status())
                .isZero();
        assertThat(Invocation.of("inspect", table, "--ignore", "small_file").err())
                .contains("did you mean \"small_files\"");
    }

    @Test
    void programsGetTheFindingsBesideTheColumns() throws IOException {
        Path table = crumbled();
        JsonNode json = new ObjectMapper()
                .readTree(Invocation.of("inspect", table, "--format", "json").out());

        assertThat(json.get("healthy").asBoolean()).isFalse();
        assertThat(json.at("/findings/0/savings/0").toString())
                .isEqualTo("{\"after\":1,\"columns\":[],\"measure\":\"row_groups\",\"now\":1000}");
        assertThat(json.at("/findings/0/command").asText())
                .startsWith("pqlab write " + table + " crumbled-new.parquet ")
                .endsWith("--codec snappy --bloom order_id");
        assertThat(Invocation.of("inspect", table, "--format", "csv"))
                .matches(run -> !run.out().contains("Cure") && run.err().contains("Cure"));
    }

    @Test
    void aTableWhoseRowsAreDamagedIsNotCalledHealthy() throws IOException {
        Path table = folder.resolve("plain.parquet");
        Invocation.of("write", sales(), table, "--codec", "uncompressed");
        byte[] bytes = Files.readAllBytes(table);
        bytes[1000] ^= 1;
        Files.write(table, bytes);

        assertThat(Invocation.of("inspect", table).out())
                .contains("order_id", "Some checks were not made")
                .doesNotContain("No problems found.");
        assertThat(Invocation.of("inspect", table, "--check").status()).isEqualTo(1);
    }

    @Test
    void aCircleOfLinksIsSaidInWords() throws IOException {
        Files.createSymbolicLink(folder.resolve("a"), Path.of("b"));
        Files.createSymbolicLink(folder.resolve("b"), Path.of("a"));

        for (Path named : List.of(folder, folder.resolve("a"), folder.resolve("a/t.parquet"))) {
            assertThat(Invocation.of("inspect", named).err()).contains("links lead in a circle");
        }
    }
}
