package dev.pqlab.core.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagingTest {
    @TempDir
    Path folder;

    @Test
    void aFileThatAppearsMeanwhileIsKept() throws IOException {
        Path target = folder.resolve("t.csv");
        assertThatThrownBy(() -> AtomicFile.write(target, out -> Files.writeString(target, "theirs")))
                .hasMessageContaining("appeared meanwhile");
        assertThat(target).hasContent("theirs");
    }

    @Test
    void aPartThatIsAppendedMeanwhileIsKept() throws IOException {
        Path target = Files.createDirectory(folder.resolve("t"));
        assertThatThrownBy(() -> AtomicFile.replace(target, staging -> {
                    Files.createDirectory(staging.content());
                    Files.writeString(target.resolve("part-00007.csv"), "theirs");
                }))
                .hasMessageContaining("part-00007.csv appeared meanwhile");
        assertThat(target.resolve("part-00007.csv")).hasContent("theirs");
        assertThat(FileCalls.entriesOf(folder)).containsExactly(target);
    }
}
