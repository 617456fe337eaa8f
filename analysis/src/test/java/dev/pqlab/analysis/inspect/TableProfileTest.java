package dev.pqlab.analysis.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.analysis.experiment.ExperimentRun;
import dev.pqlab.analysis.experiment.Experiments;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableProfileTest {
    @TempDir
    Path folder;

    @Test
    void columnFamiliesHoldEachRowOnce() throws IOException {
        Files.writeString(folder.resolve("t.csv"), "a,b,c\n1,2,3\n4,5,6\n");
        Path yaml = Files.writeString(folder.resolve("e.yaml"), """
                version: 1
                title: Families
                table: {name: t, path: t.csv}
                layouts:
                  split: {families: [[b], [c]]}
                queries:
                  all: SELECT * FROM t
                """);
        ExperimentRun.run(
                Experiments.load(yaml.toString(), CsvOptions.DEFAULT, note -> {}),
                folder.resolve("out"),
                TableOpener.local(),
                Progress.NONE,
                false);

        TableProfile profile =
                TableProfile.of(TableOpener.local(), Snapshot.of(folder.resolve("out/split.families")), column -> true);
        assertThat(profile.files()).isEqualTo(3);
        assertThat(profile.rows()).isEqualTo(2);
        assertThat(profile.columns())
                .extracting(column -> column.column().name())
                .containsExactly("a", "b", "c");
    }
}
