package dev.pqlab.core.store;

import dev.pqlab.core.error.StorageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A file on this machine. */
record LocalFile(Path path, FileChannel channel, long length) implements StoredFile {
    /** The JDK copies each read through a native buffer of the same size, which is fastest while it fits the cache. */
    private static final int PIECE_BYTES = 256 << 10;

    @Override
    public String location() {
        return path.toString();
    }

    @Override
    public void read(long position, byte[] into, int offset, int count) {
        try {
            for (int done = 0; done < count; ) {
                int read = channel.read(
                        ByteBuffer.wrap(into, offset + done, Math.min(PIECE_BYTES, count - done)), position + done);
                if (read < 0) {
                    throw new StorageException(path, "the file became shorter while it was being read");
                }
                done += read;
            }
        } catch (IOException e) {
            throw new StorageException(path, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new StorageException(path, e);
        }
    }
}
