package dev.pqlab.core.io;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.io.remote.RemoteStaging;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A hidden folder beside a target, in which the target's new content is prepared. It is removed when closed or when the
 * process is interrupted, and after a kill by the next staging in that folder. For a remote target it is in this
 * machine's temporary folder.
 */
public final class Staging implements AutoCloseable {
    /** A folder that holds a file of this name is in the middle of being replaced, and must not be read. */
    public static final String UNFINISHED = "_pqlab_unfinished";

    private static final Pattern NAME = Pattern.compile("\\.pqlab-(\\d{1,18})-\\d+\\.tmp");
    /** Holds the folder being replaced, for the moment between two renames. */
    private static final String REPLACED = ".replaced";

    private static final AtomicLong SEQUENCE = new AtomicLong();
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(Staging::discard)));
    }

    private final Path target;
    private final Path folder;

    /** The target and what it held when this began. */
    private final Set<Path> before;

    private final @Nullable RemoteStaging remote;

    /** Creates the target's folder if need be. */
    public Staging(Path target) throws IOException {
        this.target = target.toAbsolutePath().normalize();
        if (this.target.getParent() == null) {
            throw new StorageException(target, "is a root, which cannot be replaced; name a file or folder in it");
        }
        before = present(this.target);
        remote = Locations.isRemote(target) ? new RemoteStaging(this.target) : null;
        Path parent = remote != null ? Path.of(System.getProperty("java.io.tmpdir")) : this.target.getParent();
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        removeLeftovers(parent);
        folder = parent.resolve(".pqlab-" + ProcessHandle.current().pid() + "-" + SEQUENCE.incrementAndGet() + ".tmp");
        OPEN.add(folder);
        Files.createDirectory(folder);
        // Other users can look into the temporary folder.
        if (remote != null || Privacy.isPrivate(this.target)) {
            Privacy.closeToOthers(folder);
        }
    }

    private static void removeLeftovers(Path parent) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent)) {
            for (Path entry : entries) {
                Matcher name = NAME.matcher(String.valueOf(entry.getFileName()));
                if (name.matches() && isAbandoned(entry, Long.parseLong(name.group(1)))) {
                    discard(entry);
                }
            }
        }
    }

    /** A killed process may have had this one's id. */
    private static boolean isAbandoned(Path entry, long owner) {
        return owner == ProcessHandle.current().pid()
                ? OPEN.stream().noneMatch(open -> open.endsWith(entry.getFileName()))
                : ProcessHandle.of(owner).isEmpty();
    }

    /** Where the new content goes: a file or folder of the target's own name. */
    public Path content() {
        return folder.resolve(target.getFileName());
    }

    /** A name for a scratch file. */
    public Path scratch() {
        return folder.resolve(".scratch-" + SEQUENCE.incrementAndGet());
    }

    /** Puts the content in the target's place. */
    public void publish() throws IOException {
        if (remote != null) {
            remote.publish(content(), this::requireNothingNew);
            return;
        }
        requireNothingNew();
        Privacy.inherit(content(), target);
        if (Files.isDirectory(content()) && Files.exists(target)) {
            Files.move(
                    target,
                    Files.createDirectory(folder.resolve(REPLACED)).resolve(target.getFileName()),
                    StandardCopyOption.ATOMIC_MOVE);
        }
        Files.move(content(), target, StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * A hidden folder beside the target itself, where other machines can leave files for {@link #publish(SortedMap)}.
     */
    public Path shared() {
        return remote != null ? remote.folder() : folder.resolve(".shared");
    }

    /** Makes the target a folder of just some files, which are within {@link #shared} and get the given names. */
    public void publish(SortedMap<String, Path> files) throws IOException {
        if (remote != null) {
            requireNothingNew();
            remote.publish(files);
            return;
        }
        Files.createDirectory(content());
        for (Map.Entry<String, Path> file : files.entrySet()) {
            Files.move(file.getValue(), content().resolve(file.getKey()));
        }
        publish();
    }

    private static Set<Path> present(Path target) {
        Set<Path> paths = new HashSet<>();
        if (Files.exists(target)) {
            paths.add(target);
            paths.addAll(FileCalls.entriesOf(target));
        }
        return paths;
    }

    /** Whoever asked for the target to be replaced did not know of what has arrived since. */
    private void requireNothingNew() {
        present(target).stream()
                .filter(path -> !before.contains(path))
                .sorted()
                .findFirst()
                .ifPresent(path -> {
                    throw new StorageException(
                            target, "was not written, since " + path + " appeared meanwhile and would be lost");
                });
    }

    @Override
    public void close() {
        if (remote != null) {
            remote.close();
        }
        discard(folder);
        OPEN.remove(folder);
    }

    /** Best effort, since in a shared folder it may be another user's. A folder that was never replaced goes back. */
    private static void discard(Path staging) {
        for (File replaced :
                Objects.requireNonNullElse(staging.resolve(REPLACED).toFile().listFiles(), new File[0])) {
            File home = staging.resolveSibling(replaced.getName()).toFile();
            if (!home.exists() && !replaced.renameTo(home)) {
                return;
            }
        }
        delete(staging.toFile());
    }

    private static void delete(File file) {
        if (!Files.isSymbolicLink(file.toPath())) {
            Arrays.stream(Objects.requireNonNullElse(file.listFiles(), new File[0]))
                    .forEach(Staging::delete);
        }
        file.delete();
    }
}
