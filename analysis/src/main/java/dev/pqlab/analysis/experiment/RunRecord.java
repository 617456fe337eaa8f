package dev.pqlab.analysis.experiment;

import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.OutputKind;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.FileInfo;
import dev.pqlab.core.store.Storage;
import dev.pqlab.core.store.StoredFile;
import java.io.File;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;

/**
 * The files that runs have written to a folder, each with a fingerprint, so that a later run can tell them from the
 * user's. It is a line for each file, below one that gives the format's version.
 */
final class RunRecord {

    /** A file's size and ends are enough: every format starts with its rows, and Parquet ends with their summaries. */
    private static final int BYTES_OF_EACH_END = 1 << 16;

    private final Path folder;
    private final Map<String, String> fingerprints = new TreeMap<>();

    RunRecord(Path folder) {
        this.folder = folder;
        String text = destination().bearsMarkOf(OutputKind.RUN_RECORD)
                ? FileCalls.textOf(destination().path())
                : "";
        text.lines()
                .skip(1)
                .map(line -> line.split(" ", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> fingerprints.put(parts[1], parts[0]));
    }

    Destination destination() {
        return new Destination(folder.resolve("pqlab-run.txt"));
    }

    /** Whether a file, or all that a folder holds, is as a run wrote it. */
    boolean has(Path table) {
        return filesOf(table).stream()
                .allMatch(file -> file.isFile() && fingerprintOf(file).equals(fingerprints.get(nameOf(file.path()))));
    }

    /** Takes in a file or folder that has just been written, and is saved at once, in case the run goes no further. */
    void add(Path table) {
        String within = nameOf(table) + "/";
        fingerprints.keySet().removeIf(name -> name.startsWith(within));
        filesOf(table).forEach(file -> fingerprints.put(nameOf(file.path()), fingerprintOf(file)));
        StringBuilder text = new StringBuilder(OutputKind.RUN_RECORD.mark()).append('\n');
        fingerprints.forEach((name, fingerprint) ->
                text.append(fingerprint).append(' ').append(name).append('\n'));
        destination().write(text.toString());
    }

    private static List<FileInfo> filesOf(Path table) {
        FileInfo found = FileCalls.info(table);
        return found.isFolder() ? FileCalls.list(table) : List.of(found);
    }

    private String nameOf(Path file) {
        return folder.toAbsolutePath()
                .relativize(file.toAbsolutePath())
                .toString()
                .replace(File.separatorChar, '/');
    }

    private static String fingerprintOf(FileInfo listed) {
        try (StoredFile file = Storage.ANYWHERE.open(listed)) {
            byte[] end = new byte[(int) Math.min(BYTES_OF_EACH_END, file.length())];
            CRC32 checksum = new CRC32();
            for (long position : new long[] {0, file.length() - end.length}) {
                file.read(position, end, 0, end.length);
                checksum.update(end);
            }
            return HexFormat.of().toHexDigits((int) checksum.getValue()) + "-" + file.length();
        }
    }
}
