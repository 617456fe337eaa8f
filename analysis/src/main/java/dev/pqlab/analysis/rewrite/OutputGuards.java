package dev.pqlab.analysis.rewrite;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileCalls;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.snapshot.VersionedTables;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Refuses an output that would cost the user a file. */
public final class OutputGuards {
    private OutputGuards() {}

    public static void requireFree(Path output, boolean overwrite) {
        if (!overwrite && Files.exists(output, LinkOption.NOFOLLOW_LINKS)) {
            throw new BadRequestException(output + " exists; pass --overwrite to replace it");
        }
    }

    /**
     * Refuses an output that is the input, lies within it, or holds it or any file that it links to. Nor may it lie within
     * a table that keeps a log of its files.
     */
    public static void requireApart(Snapshot input, Path output) {
        VersionedTables.requireOutside(output);
        Path to = FileCalls.resolved(output);
        if (Stream.concat(Stream.of(input.path()), input.files().stream().map(DataFile::path))
                .map(FileCalls::resolved)
                .anyMatch(from -> to.startsWith(from) || from.startsWith(to))) {
            throw new BadRequestException(
                    output + " would replace or join its own input, " + input.path() + "; choose another place");
        }
    }
}
