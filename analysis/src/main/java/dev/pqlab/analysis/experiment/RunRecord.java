package dev.pqlab.analysis.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.io.AtomicFile;
import dev.pqlab.core.io.FileCalls;
import dev.pqlab.core.io.Storage;
import dev.pqlab.core.io.StoredFile;
import java.io.File;
import java.nio.file.Files;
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
    private static final String HEADER = "# Files that pqlab run wrote, and so may replace. Version 1";

    /** A file's size and ends are enough: every format starts with its rows, and Parquet ends with their summaries. */
    private static final int BYTES_OF_EACH_END = 1 << 16;

    private final Path folder;
    private final Map<String, String> fingerprints = new TreeMap<>();
    private final boolean foreign;

    RunRecord(Path folder) {
        this.folder = folder;
        List<String> lines =
                Files.exists(file()) ? FileCalls.textOf(file()).lines().toList() : List.of(HEADER);
        foreign = !lines.isEmpty() && !lines.get(0).equals(HEADER);
        lines.stream()
                .skip(foreign ? lines.size() : 1)
                .map(line -> line.split(" ", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> fingerprints.put(parts[1], parts[0]));
    }

    Path file() {
        return folder.resolve("pqlab-run.txt");
    }

    /** Whether its own file's name holds something else. */
    boolean isForeign() {
        return foreign;
    }

    /** Whether a file, or all that a folder holds, is as a run wrote it. */
    boolean has(Path table) {
        return filesOf(table).stream()
                .allMatch(file ->
                        Files.isRegularFile(file) && fingerprintOf(file).equals(fingerprints.get(nameOf(file))));
    }

    /** Takes in a file or folder that has just been written, and is saved at once, in case the run goes no further. */
    void add(Path table) {
        String within = nameOf(table) + "/";
        fingerprints.keySet().removeIf(name -> name.startsWith(within));
        filesOf(table).forEach(file -> fingerprints.put(nameOf(file), fingerprintOf(file)));
        StringBuilder text = new StringBuilder(HEADER).append('\n');
        fingerprints.forEach((name, fingerprint) ->
                text.append(fingerprint).append(' ').append(name).append('\n'));
        AtomicFile.write(file(), out -> out.write(text.toString().getBytes(UTF_8)));
    }

    private static List<Path> filesOf(Path table) {
        return Files.isDirectory(table) ? FileCalls.entriesOf(table) : List.of(table);
    }

    private String nameOf(Path file) {
        return folder.toAbsolutePath()
                .relativize(file.toAbsolutePath())
                .toString()
                .replace(File.separatorChar, '/');
    }

    private static String fingerprintOf(Path path) {
        try (StoredFile file = Storage.ANYWHERE.open(path)) {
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
