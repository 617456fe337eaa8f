package dev.pqlab.analysis.rewrite;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.io.Locations;
import dev.pqlab.reader.folder.FolderTable;
import java.io.IOException;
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

    /** Refuses an output that is the input, lies within it, or holds it or any file that it links to. */
    public static void requireApart(Path input, Path output) {
        Path to = resolved(output);
        if (Stream.concat(Stream.of(input), FolderTable.files(input).stream())
                .map(OutputGuards::resolved)
                .anyMatch(from -> to.startsWith(from) || from.startsWith(to))) {
            throw new BadRequestException(
                    output + " would replace or join its own input, " + input + "; choose another place");
        }
    }

    /** A path with the links in its existing part followed. */
    private static Path resolved(Path path) {
        Path absolute = path.toAbsolutePath();
        // A store has no links, and need not be asked about each of a folder's files.
        if (Locations.isRemote(path)) {
            return absolute.normalize();
        }
        try {
            return Files.exists(absolute)
                    ? absolute.toRealPath()
                    : resolved(requireNonNull(absolute.getParent()))
                            .resolve(absolute.getFileName())
                            .normalize();
        } catch (IOException e) {
            throw new StorageException(path, e);
        }
    }
}
