package dev.pqlab.core.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SecretsTest {
    @Test
    void aLibrarysFailureIsWordedWithoutThem() {
        Secrets.note("fs.s3a.secret.key", "open-sesame");

        assertThat(Secrets.wordsOf(
                        new IllegalStateException("cannot list\nmore", new IOException("open-sesame was refused"))))
                .isEqualTo("cannot list: *** was refused");
    }
}
