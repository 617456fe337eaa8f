package dev.pqlab.writer;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.bytes.ByteBufferAllocator;

/** Holds the compressed pages of one row group. What is large beside the heap goes outside it, so that a small heap will do. */
final class PageMemory implements ByteBufferAllocator {
    private static final long MOST_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private final AtomicLong allocated = new AtomicLong();

    @Override
    public ByteBuffer allocate(int size) {
        return allocated.addAndGet(size) <= MOST_HEAP_BYTES
                ? ByteBuffer.allocate(size)
                : ByteBuffer.allocateDirect(size);
    }

    @Override
    public void release(ByteBuffer buffer) {}

    @Override
    public boolean isDirect() {
        return false;
    }
}
