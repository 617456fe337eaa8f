package dev.pqlab.core.store.hadoop;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.store.StoredFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ForkJoinPool;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.functional.FutureIO;

/** A file in a store. Each read asks the store for exactly its range, and one that is cut short is made again. */
final class RemoteFile implements StoredFile {
    private static final int ATTEMPTS = 3;

    private final Path path;
    private final FileStatus status;

    /** An S3 stream serves one read at a time, so each thread borrows its own. */
    private final Deque<FSDataInputStream> idle = new ConcurrentLinkedDeque<>();

    RemoteFile(Path path, FileStatus status) {
        this.path = path;
        this.status = status;
    }

    @Override
    public String location() {
        return path.toString();
    }

    @Override
    public long length() {
        return status.getLen();
    }

    /** The workers add a thread while one of theirs waits for the network. */
    @Override
    public void read(long position, byte[] into, int offset, int length) {
        try {
            ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
                @Override
                public boolean block() {
                    readNow(position, into, offset, length);
                    return true;
                }

                @Override
                public boolean isReleasable() {
                    return length == 0;
                }
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StorageException(path, "the read was interrupted");
        }
    }

    /** Hadoop retries a connection that breaks, but takes one that closes early for the end of the file. */
    private void readNow(long position, byte[] into, int offset, int length) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            FSDataInputStream stream = idle.poll();
            try {
                stream = stream != null ? stream : newStream();
                stream.readFully(position, into, offset, length);
                idle.push(stream);
                return;
            } catch (IOException | UncheckedIOException e) {
                IOUtils.closeStream(stream);
                if (!(e instanceof EOFException)) {
                    throw HadoopStore.failure(path, e);
                }
            }
        }
        throw new StorageException(
                path,
                "a read was cut short " + ATTEMPTS + " times; the connection is failing, or the file became shorter");
    }

    /** A stream that is opened later than the file could show its replacement, so each is checked once it is open. */
    private FSDataInputStream newStream() throws IOException {
        FSDataInputStream stream = HadoopStore.call(
                path,
                (files, own) -> FutureIO.awaitFuture(files.openFile(own)
                        .withFileStatus(status)
                        .opt(Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY, "random")
                        .optLong("fs.s3a.readahead.range", 0)
                        .build()));
        boolean unchanged = false;
        try {
            // The S3 connector makes each read conditional on the listed version.
            unchanged = status.getPath().toUri().getScheme().equals("s3a")
                    || isUnchanged(HadoopStore.call(path, FileSystem::getFileStatus));
        } finally {
            if (!unchanged) {
                IOUtils.closeStream(stream);
            }
        }
        if (!unchanged) {
            throw StorageException.changed(path);
        }
        return stream;
    }

    private boolean isUnchanged(FileStatus now) {
        return now.getLen() == status.getLen() && now.getModificationTime() == status.getModificationTime();
    }

    @Override
    public void close() {
        idle.forEach(IOUtils::closeStream);
        idle.clear();
    }
}
