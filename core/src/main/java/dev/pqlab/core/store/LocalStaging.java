package dev.pqlab.core.store;

import dev.pqlab.core.error.StorageException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Supplier;

/** Publishes by renames and links. The hidden folder lies outside the target's table wherever it can. */
final class LocalStaging extends Staging {
    LocalStaging(Path target, Path parent) throws IOException {
        super(target, parent, Privacy.isPrivate(target));
        Path outside = tableOf(target).getParent();
        if (outside != null && !outside.equals(parent)) {
            folder.tryMoveTo(outside);
        }
    }

    /** The folder above any partitions that a path is, or is a file of; otherwise the path itself. */
    private static Path tableOf(Path path) {
        Path parent = path.getParent();
        return parent != null && (isPartition(path) || isPartition(parent)) ? tableOf(parent) : path;
    }

    private static boolean isPartition(Path path) {
        return String.valueOf(path.getFileName()).contains("=");
    }

    @Override
    public Path shared() {
        return folder.path().resolve(".shared");
    }

    @Override
    public void publish() throws IOException {
        requireNothingNew();
        Privacy.inherit(content(), target);
        for (FileInfo file : FileCalls.list(content())) {
            Files.move(file.path(), content().resolve(StagedNames.in(target, file.name())));
        }
        try {
            if (Files.isDirectory(content()) && Files.exists(target)) {
                folder.setAside(target);
            }
            Files.move(content(), target, StandardCopyOption.ATOMIC_MOVE);
        } catch (FileSystemException e) {
            if (String.valueOf(e.getReason()).contains("busy")) {
                throw new StorageException(
                        target, "is a mount point, which cannot be replaced; name a file or folder within a mount");
            }
            throw e;
        }
    }

    @Override
    public void publish(SortedMap<String, Path> files) throws IOException {
        Files.createDirectory(content());
        for (Map.Entry<String, Path> file : files.entrySet()) {
            Files.move(file.getValue(), content().resolve(StagedNames.of(file.getKey())));
        }
        publish();
    }

    @Override
    public Path add(Path file, Supplier<String> name) throws IOException {
        try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
            written.force(true);
        }
        Files.createDirectories(target);
        while (true) {
            try {
                return Files.createLink(target.resolve(name.get()), file);
            } catch (FileAlreadyExistsException taken) {
                Thread.onSpinWait();
            }
        }
    }
}
