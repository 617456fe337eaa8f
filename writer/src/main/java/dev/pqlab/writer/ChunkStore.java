package dev.pqlab.writer;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** The compressed pages of one column chunk, until its row group is written. The library adds their headers, checksums and indexes. */
final class ChunkStore {
    private static final int BYTES_OF_A_PAGE = 300;

    private final ChunkEncoder.Plan plan;
    private final ColumnDescriptor leaf;
    private final ColumnChunkPageWriteStore store;
    private final Compressed compressed = new Compressed();

    /** Every page that was added, if the chunk may be copied. */
    private final @Nullable List<Page> kept;

    private @Nullable BloomFilter bloom;

    /** Hands a page to the library. */
    @FunctionalInterface
    interface Header {
        void write(PageWriter pages, BytesInput plain) throws IOException;
    }

    private record Page(Header header, int plainBytes, BytesInput stored) {}

    /** The library asks for a page's size and then for its compressed bytes, which are known by then. */
    private final class Compressed implements BytesInputCompressor {
        private BytesInput next = BytesInput.empty();

        @Override
        public BytesInput compress(BytesInput plain) {
            return next;
        }

        @Override
        public CompressionCodecName getCodecName() {
            return CompressionCodecName.valueOf(plan.compressor().codec().name());
        }

        @Override
        public void release() {}
    }

    ChunkStore(ChunkEncoder.Plan plan, ByteBufferAllocator memory, boolean mayBeCopied) {
        this.plan = plan;
        leaf = plan.alone().getColumns().get(0);
        kept = mayBeCopied ? new ArrayList<>() : null;
        store = ColumnChunkPageWriteStore.builder()
                .withCompressorProvider(unused -> compressed)
                .withSchema(plan.alone())
                .withAllocator(memory)
                .withColumnIndexTruncateLength(ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH)
                .withPageWriteChecksumEnabled(true)
                .build();
    }

    ColumnDescriptor leaf() {
        return leaf;
    }

    void add(PageBuffer plain, Header header) throws IOException {
        add(new Page(header, plain.size(), plan.compressor().compress(plain)));
    }

    private void add(Page page) throws IOException {
        compressed.next = page.stored;
        page.header.write(store.getPageWriter(leaf), BytesInput.from(InputStream.nullInputStream(), page.plainBytes));
        compressed.next = BytesInput.empty();
        if (kept != null) {
            kept.add(page);
        }
    }

    void setBloomFilter(BloomFilter filter) {
        bloom = filter;
    }

    /** The library's store can be written only once, so another file needs a copy. */
    ChunkStore copy(ByteBufferAllocator memory) throws IOException {
        ChunkStore copy = new ChunkStore(plan, memory, false);
        for (Page page : requireNonNull(kept)) {
            copy.add(page);
        }
        copy.bloom = bloom;
        return copy;
    }

    /** About what it holds for copies. */
    long keptBytes() {
        return requireNonNull(kept).stream()
                        .mapToLong(page -> BYTES_OF_A_PAGE + page.stored.size())
                        .sum()
                + (bloom == null ? 0 : bloom.getBitsetSize());
    }

    @SuppressWarnings(
            "deprecation") // Given to the page store, the filter of a chunk that is all dictionary ids is left out.
    void moveTo(ParquetFileWriter file) throws IOException {
        store.flushToFileWriter(file);
        store.close();
        if (bloom != null) {
            file.addBloomFilterForPath(ColumnPath.get(leaf.getPath()), bloom);
        }
    }
}
