package dev.pqlab.core.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A hidden local folder for work in progress. It is removed when closed or when the process is interrupted, and after a
 * kill by the next one that is made in its place. Its owner holds a file lock, which other containers on the same volume
 * can see and which ends with the process.
 */
final class StagingFolder implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("\\.pqlab-[\\p{XDigit}-]+\\.tmp");
    private static final String LOCK = ".lock";
    /** Holds what is being replaced, for the moment between two renames. */
    private static final String REPLACED = ".replaced";
    /** Holds the path that it came from, relative to the folder around this one. */
    private static final String ORIGIN = ".origin";
    /** Where a file system has no locks, only age tells that a folder is abandoned. */
    private static final Duration LONGEST_UNLOCKED = Duration.ofDays(7);

    private static final Map<String, StagingFolder> OPEN = new ConcurrentHashMap<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.values().forEach(open -> discard(open.path))));
    }

    private final String name = ".pqlab-" + UUID.randomUUID() + ".tmp";
    private final FileChannel lock;
    private volatile Path path;

    /** Creates the parent if need be. */
    StagingFolder(Path parent) throws IOException {
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        removeLeftovers(parent);
        path = Files.createDirectory(parent.resolve(name));
        OPEN.put(name, this);
        Path unlocked = path.resolve(LOCK + "-new");
        lock = FileChannel.open(unlocked, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        try {
            lock.lock();
            Files.move(unlocked, path.resolve(LOCK));
        } catch (IOException noLocks) {
            // Others then go by the folder's age.
        }
    }

    static boolean isOne(Path entry) {
        return NAME.matcher(String.valueOf(entry.getFileName())).matches();
    }

    static boolean holds(Path path) {
        return Stream.iterate(path, Objects::nonNull, Path::getParent).anyMatch(StagingFolder::isOne);
    }

    Path path() {
        return path;
    }

    /** Moves into another folder if one rename can do that, which proves that another can bring files back. */
    void tryMoveTo(Path parent) {
        try {
            removeLeftovers(parent);
            // What it will hold may have been private to a folder that it leaves.
            boolean exposed = false;
            for (Path left = path.getParent(); left != null && !left.equals(parent); left = left.getParent()) {
                exposed |= Privacy.isPrivate(left);
            }
            if (exposed) {
                Privacy.closeToOthers(path);
            }
            path = Files.move(path, parent.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException otherMountOrNotWritable) {
            // It serves where it is.
        }
    }

    /** Takes a file or folder in. It goes back when this folder is removed, unless its place has been filled. */
    void setAside(Path old) throws IOException {
        Files.writeString(
                path.resolve(ORIGIN),
                requireNonNull(path.getParent()).relativize(old).toString());
        Files.move(old, path.resolve(REPLACED), StandardCopyOption.ATOMIC_MOVE);
    }

    private static void removeLeftovers(Path parent) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent, StagingFolder::isOne)) {
            for (Path entry : entries) {
                // Closing any channel to a file would end this process's own lock on it.
                if (!OPEN.containsKey(String.valueOf(entry.getFileName())) && isAbandoned(entry)) {
                    discard(entry);
                }
            }
        }
    }

    private static boolean isAbandoned(Path entry) {
        try {
            if (!Files.exists(entry.resolve(LOCK))) {
                return Files.getLastModifiedTime(entry)
                        .toInstant()
                        .plus(LONGEST_UNLOCKED)
                        .isBefore(Instant.now());
            }
            try (FileChannel theirs = FileChannel.open(entry.resolve(LOCK), StandardOpenOption.WRITE)) {
                return theirs.tryLock() != null;
            }
        } catch (IOException | OverlappingFileLockException notOursToJudge) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        discard(path);
        OPEN.remove(name);
        lock.close();
    }

    /** Best effort, since in a shared folder it may be another user's. What was set aside is never lost. */
    private static void discard(Path staging) {
        try {
            Path replaced = staging.resolve(REPLACED);
            if (Files.exists(replaced, LinkOption.NOFOLLOW_LINKS)) {
                Path home = staging.resolveSibling(Files.readString(staging.resolve(ORIGIN)))
                        .normalize();
                if (!home.startsWith(requireNonNull(staging.getParent()))) {
                    return;
                }
                if (!Files.exists(home)) {
                    Files.move(replaced, home, StandardCopyOption.ATOMIC_MOVE);
                }
            }
            delete(staging.toFile());
        } catch (IOException notRestored) {
            // The folder stays, with the old files in it.
        }
    }

    /** The lock goes last, so that a folder which is only half removed is still known as abandoned. */
    private static void delete(File file) {
        if (!Files.isSymbolicLink(file.toPath())) {
            Arrays.stream(requireNonNullElse(file.listFiles(), new File[0]))
                    .sorted(Comparator.comparing(entry -> entry.getName().equals(LOCK)))
                    .forEach(StagingFolder::delete);
        }
        file.delete();
    }
}
