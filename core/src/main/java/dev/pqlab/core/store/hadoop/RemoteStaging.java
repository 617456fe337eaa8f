package dev.pqlab.core.store.hadoop;

import static dev.pqlab.core.store.hadoop.HadoopStore.call;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.FileInfo;
import dev.pqlab.core.store.StagedNames;
import dev.pqlab.core.store.Staging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * Puts finished files in a remote target's place, by way of a hidden folder beside it. Once anything old has been moved
 * into that folder, it is removed only when all the new content is in place.
 */
final class RemoteStaging extends Staging {
    private final String hiddenName = ".pqlab-" + UUID.randomUUID() + ".tmp";
    private boolean used;
    private boolean holdsOld;

    /** The content is prepared in this machine's temporary folder, which other users can look into. */
    RemoteStaging(Path target) throws IOException {
        super(target, Path.of(System.getProperty("java.io.tmpdir")), true);
    }

    @Override
    public Path shared() {
        used = true;
        return target.resolveSibling(hiddenName);
    }

    private FileSystem files() {
        return ((HadoopPath) target).store().files();
    }

    /** Not every store can refuse to replace a file, so a random ending keeps two files of one name apart. */
    @Override
    public Path add(Path file, Supplier<String> name) throws IOException {
        String ending = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
        try (RemoteStaging part = new RemoteStaging(target.resolve(name.get().replace(".", "-" + ending + ".")))) {
            Files.move(file, part.content());
            part.publish();
            return part.target;
        }
    }

    @Override
    public void publish() throws IOException {
        Path uploaded = target.resolveSibling(hiddenName).resolve("upload");
        if (Files.isDirectory(content())) {
            used = true;
            SortedMap<String, Path> files = new TreeMap<>();
            for (FileInfo file : FileCalls.list(content())) {
                upload(file.path(), uploaded.resolve(file.name()));
                files.put(StagedNames.in(target, file.name()), uploaded.resolve(file.name()));
            }
            publish(files);
        } else if (call(
                target, (files, path) -> files.hasPathCapability(path, CommonPathCapabilities.ABORTABLE_STREAM))) {
            requireNothingNew();
            // An object appears whole when its upload ends, and until then the old one stays.
            upload(content(), target);
        } else {
            used = true;
            upload(content(), uploaded);
            requireNothingNew();
            if (files() instanceof DistributedFileSystem hdfs) {
                call(target, (files, path) -> {
                    hdfs.rename(((HadoopPath) uploaded).inHadoop(), path, Options.Rename.OVERWRITE);
                    return path;
                });
            } else {
                swap(uploaded);
            }
        }
    }

    @Override
    public void publish(SortedMap<String, Path> files) throws IOException {
        requireNothingNew();
        if (files() instanceof DistributedFileSystem) {
            Path whole = shared().resolve("new");
            moveAll(files, whole);
            swap(whole);
            return;
        }
        // Here a folder moves file by file, so it is marked as unfit to read for as long as that takes.
        Path marker = target.resolve(UNFINISHED);
        SortedMap<String, Path> old = new TreeMap<>();
        FileCalls.entriesOf(target).stream()
                .filter(file -> !file.equals(marker))
                .forEach(file -> old.put(StagedNames.of(String.valueOf(file.getFileName())), file));
        call(marker, (store, path) -> {
            store.create(path).close();
            return path;
        });
        keepingOld(() -> {
            moveAll(old, shared().resolve("old"));
            moveAll(files, target);
            FileCalls.delete(marker);
        });
    }

    private void swap(Path content) {
        keepingOld(() -> {
            if (FileCalls.info(target).exists()) {
                move(target, shared().resolve("old"));
            }
            move(content, target);
        });
    }

    @FunctionalInterface
    private interface Moves {
        void run() throws IOException;
    }

    private void keepingOld(Moves moves) {
        holdsOld = true;
        try {
            moves.run();
        } catch (IOException | StorageException e) {
            throw new StorageException(
                    target,
                    "was only partly replaced (" + e.getMessage() + "); its other old and new files are kept in "
                            + shared());
        }
        holdsOld = false;
    }

    private static void moveAll(SortedMap<String, Path> files, Path folder) throws IOException {
        if (!files.isEmpty()) {
            call(folder, FileSystem::mkdirs);
        }
        for (Map.Entry<String, Path> file : files.entrySet()) {
            move(file.getValue(), folder.resolve(file.getKey()));
        }
    }

    private static void move(Path from, Path to) throws IOException {
        if (!call(from, (files, path) -> files.rename(path, ((HadoopPath) to).inHadoop()))) {
            throw new StorageException(from, "the store refused to rename it to " + to);
        }
    }

    private static void upload(Path file, Path to) throws IOException {
        call(to, (files, path) -> {
            FSDataOutputStream out = files.create(path, true);
            boolean whole = false;
            try {
                Files.copy(file, out);
                whole = true;
            } finally {
                // Closing would publish the part that was sent.
                if (!whole && out.hasCapability(StreamCapabilities.ABORTABLE_STREAM)) {
                    out.abort();
                } else {
                    out.close();
                }
            }
            return path;
        });
    }

    /** Best effort: the store may be what has just failed. */
    @Override
    public void close() throws IOException {
        try {
            if (used && !holdsOld) {
                call(shared(), (files, path) -> files.delete(path, true));
            }
        } catch (IOException | StorageException leftBehind) {
            // Readers pass a hidden folder by.
        }
        super.close();
    }
}
