package dev.pqlab.writer.order;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.io.AtomicFile;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Batch;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs of batches in one hidden file, which is created on first use and gone when closed. */
final class SpillFile implements AutoCloseable {
    private final Path beside;
    private final List<ColumnType> types;
    private final List<Iterator<Batch>> runs = new ArrayList<>();
    private List<Block> blocks = new ArrayList<>();
    private @Nullable FileChannel channel;

    private record Block(long position, int length) {}

    SpillFile(Path beside, List<ColumnType> types) {
        this.beside = beside;
        this.types = types;
    }

    void append(Batch batch) {
        ByteBuffer bytes = BatchBytes.encode(batch);
        try {
            if (channel == null) {
                channel = FileChannel.open(
                        AtomicFile.temporaryBeside(beside),
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            blocks.add(new Block(channel.position(), bytes.remaining()));
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        } catch (IOException e) {
            throw new StorageException(beside, e);
        }
    }

    void endRun() {
        runs.add(blocks.stream().map(this::read).iterator());
        blocks = new ArrayList<>();
    }

    /** Each run's batches, read as they are asked for. */
    List<Iterator<Batch>> runs() {
        return runs;
    }

    private Batch read(Block block) {
        ByteBuffer bytes = ByteBuffer.allocate(block.length());
        try {
            while (bytes.hasRemaining()) {
                if (requireNonNull(channel).read(bytes, block.position() + bytes.position()) < 0) {
                    throw new EOFException("the sort's temporary file was cut short");
                }
            }
        } catch (IOException e) {
            throw new StorageException(beside, e);
        }
        return BatchBytes.decode(bytes.array(), types);
    }

    @Override
    public void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw new StorageException(beside, e);
        }
    }
}
