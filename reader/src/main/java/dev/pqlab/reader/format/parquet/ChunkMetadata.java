package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.reader.decode.Decompressor;
import dev.pqlab.reader.decode.ValueFormat;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** What the footer says of one column chunk: where its parts are, and how they are stored. */
public final class ChunkMetadata {
    private final Footer footer;
    private final String location;
    private final int rowGroup;
    private final Leaf leaf;
    private final ColumnChunk chunk;
    private final ColumnMetaData stored;

    public ChunkMetadata(Footer footer, String location, int rowGroup, Leaf leaf) {
        this.footer = footer;
        this.location = location;
        this.rowGroup = rowGroup;
        this.leaf = leaf;
        chunk = footer.chunk(rowGroup, leaf);
        if (chunk.isSetCrypto_metadata()) {
            throw Footer.encrypted(place());
        }
        if (!chunk.isSetMeta_data()) {
            throw new DamagedDataException(place(), "the footer does not describe it");
        }
        if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
            throw new UnsupportedDataException(place(), "its pages are in another file; read the folder instead");
        }
        stored = chunk.getMeta_data();
    }

    /** How to name the chunk in a message. */
    public String place() {
        return location + ", row group " + rowGroup + ", column " + leaf.name();
    }

    /** Runs some decoding, and adds the chunk's place to what it finds wrong. */
    <T> T locating(Supplier<T> work) {
        try {
            return work.get();
        } catch (MalformedException e) {
            throw e.at(place());
        }
    }

    /** Decodes something of the chunk, unless an earlier read has kept it. A number tells things of one type apart. */
    <T> T decodedOnce(Class<T> type, int number, long storedBytes, Supplier<T> decode) {
        return footer.memory()
                .ofPages(List.of(location, rowGroup, leaf.index(), type, number), storedBytes, type, decode);
    }

    public Leaf leaf() {
        return leaf;
    }

    public int rowGroup() {
        return rowGroup;
    }

    /** The number in the file of the chunk's first row. */
    public long firstRow() {
        return footer.firstRow(rowGroup);
    }

    public long endRow() {
        return footer.endRow(rowGroup);
    }

    public ColumnMetaData stored() {
        return stored;
    }

    @Nullable
    String createdBy() {
        return footer.createdBy();
    }

    CompressionCodec codec() {
        if (!Decompressor.supports(stored.getCodec())) {
            throw new UnsupportedDataException(
                    place(), "the codec " + stored.getCodec() + " is not supported; snappy, gzip, zstd and LZ4 are");
        }
        return stored.getCodec();
    }

    /** Some writers give the dictionary's offset as zero, or leave it out and put the dictionary first all the same. */
    public long start() {
        long dictionary = stored.getDictionary_page_offset();
        return dictionary > 0 && dictionary < stored.getData_page_offset() ? dictionary : stored.getData_page_offset();
    }

    public long end() {
        return start() + stored.getTotal_compressed_size();
    }

    public Part part(long from, long to, Purpose purpose) {
        return Part.ofColumn(from, to - from, purpose, leaf.name(), rowGroup);
    }

    public Optional<Part> offsetIndex() {
        return index(chunk.getOffset_index_offset(), chunk.getOffset_index_length());
    }

    /** Empty too if there is no offset index, without which it cannot be used. */
    public Optional<Part> columnIndex() {
        return offsetIndex().flatMap(unused -> index(chunk.getColumn_index_offset(), chunk.getColumn_index_length()));
    }

    private Optional<Part> index(long offset, int length) {
        return offset > 0 && length > 0 ? Optional.of(part(offset, offset + length, Purpose.INDEX)) : Optional.empty();
    }

    /** Whether the file has a checksum of this chunk's page index, and these bytes do not match it. */
    boolean failsChecksum(ByteView columnIndex, ByteView offsetIndex) {
        return footer.indexChecksums()
                .refute(
                        rowGroup * footer.columns().leaves().size() + leaf.index(),
                        columnIndex.buffer(),
                        offsetIndex.buffer());
    }

    public OptionalLong bloomFilterOffset() {
        return stored.getBloom_filter_offset() > 0
                ? OptionalLong.of(stored.getBloom_filter_offset())
                : OptionalLong.empty();
    }

    /** The number of data pages, if the footer has it. */
    OptionalLong dataPages() {
        if (stored.getEncoding_statsSize() == 0) {
            return OptionalLong.empty();
        }
        long count = 0;
        for (PageEncodingStats pages : stored.getEncoding_stats()) {
            count += areData(pages) ? pages.getCount() : 0;
        }
        return OptionalLong.of(count);
    }

    /**
     * The encodings of the data pages' values. If the footer does not count pages by encoding, a PLAIN may be only the
     * dictionary page's.
     */
    Stream<Encoding> dataEncodings() {
        if (stored.getEncoding_statsSize() > 0) {
            return stored.getEncoding_stats().stream()
                    .filter(pages -> areData(pages) && pages.getCount() > 0)
                    .map(PageEncodingStats::getEncoding);
        }
        boolean booleans = leaf.stored().format() == ValueFormat.BOOLEAN;
        return stored.getEncodings().stream()
                .filter(encoding ->
                        encoding != null && encoding != Encoding.BIT_PACKED && (booleans || encoding != Encoding.RLE));
    }

    private static boolean areData(PageEncodingStats pages) {
        return pages.getPage_type() == PageType.DATA_PAGE || pages.getPage_type() == PageType.DATA_PAGE_V2;
    }
}
