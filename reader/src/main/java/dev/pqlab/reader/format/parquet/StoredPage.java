package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.decode.Decompressor;
import dev.pqlab.reader.decode.RleDecoder;
import dev.pqlab.reader.decode.StoredType;
import dev.pqlab.reader.decode.ValueDecoder;
import dev.pqlab.reader.decode.ValueFormat;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import java.io.ByteArrayInputStream;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * A page as it lies in the file.
 *
 * @param length of the header and the body together
 */
record StoredPage(PageHeader header, ByteView body, int length) {
    /** A data page's three parts, uncompressed. Levels are null where the column has none. */
    record Contents(
            @Nullable RleDecoder repetitions,
            @Nullable RleDecoder definitions,
            Encoding encoding,
            ByteView values,
            int entries) {
        /** How many rows start in the page. */
        long rows() {
            if (repetitions == null) {
                return entries;
            }
            RleDecoder decoder = repetitions.restarted();
            int[] levels = new int[Math.min(Batch.ROWS, entries)];
            long rows = 0;
            for (int first = 0; first < entries; first += levels.length) {
                int count = Math.min(levels.length, entries - first);
                decoder.range(first, count, levels, 0);
                int starts = 0;
                for (int i = 0; i < count; i++) {
                    starts += (levels[i] - 1) >>> 31;
                }
                rows += starts;
            }
            return rows;
        }
    }

    /** The page at the start of some bytes. */
    static StoredPage at(ByteView bytes) {
        ByteArrayInputStream in = bytes.stream();
        PageHeader header = Thrift.read("page header", in, Util::readPageHeader);
        int headerLength = bytes.length() - in.available();
        ByteView body = bytes.slice(headerLength, header.getCompressed_page_size());
        return new StoredPage(header, body, headerLength + body.length());
    }

    boolean isDictionary() {
        return header.getType() == PageType.DICTIONARY_PAGE && header.isSetDictionary_page_header();
    }

    boolean isData() {
        return header.getType() == PageType.DATA_PAGE
                ? header.isSetData_page_header()
                : header.getType() == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2();
    }

    /** The levels in a data page, nulls included. */
    int entries() {
        if (!isData()) {
            throw new MalformedException("expected a data page, but found a header of type " + header.getType());
        }
        int entries = header.getType() == PageType.DATA_PAGE
                ? header.getData_page_header().getNum_values()
                : header.getData_page_header_v2().getNum_values();
        if (entries < 0) {
            throw new MalformedException("a page header claims " + entries + " values");
        }
        return entries;
    }

    Encoding encoding() {
        return header.getType() == PageType.DATA_PAGE
                ? header.getData_page_header().getEncoding()
                : header.getData_page_header_v2().getEncoding();
    }

    /** The entries of a dictionary page. */
    FlatVector dictionary(StoredType stored, CompressionCodec codec) {
        if (!isDictionary()) {
            throw new MalformedException("expected a dictionary page, but found a header of type " + header.getType());
        }
        verifyChecksum();
        ByteView plain = new Decompressor().decompress(codec, body, header.getUncompressed_page_size());
        int count = header.getDictionary_page_header().getNum_values();
        if (count < 0 || count > (stored.format() == ValueFormat.BOOLEAN ? 2 : Math.max(1, plain.length()))) {
            throw new MalformedException("a dictionary of " + plain.length() + " bytes claims " + count + " entries");
        }
        FlatVector entries = stored.newVector(count + 1);
        if (count > 0) {
            ValueDecoder.of(Encoding.PLAIN, plain, stored, count).range(0, count, entries);
        }
        return entries;
    }

    Contents open(Leaf leaf, CompressionCodec codec, Decompressor decompressor) {
        int entries = entries();
        verifyChecksum();
        if (header.getType() == PageType.DATA_PAGE_V2) {
            DataPageHeaderV2 v2 = header.getData_page_header_v2();
            ByteView repetitions = body.slice(0, v2.getRepetition_levels_byte_length());
            ByteView definitions = body.slice(repetitions.length(), v2.getDefinition_levels_byte_length());
            int levelBytes = repetitions.length() + definitions.length();
            ByteView values = decompressor.decompress(
                    v2.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED,
                    body.from(levelBytes),
                    header.getUncompressed_page_size() - levelBytes);
            return new Contents(
                    levels(repetitions, leaf.maxRepetition()),
                    levels(definitions, leaf.maxDefinition()),
                    v2.getEncoding(),
                    values,
                    entries);
        }
        DataPageHeader v1 = header.getData_page_header();
        ByteView plain = decompressor.decompress(codec, body, header.getUncompressed_page_size());
        Levels repetitions = levelsInFront(plain, leaf.maxRepetition(), v1.getRepetition_level_encoding());
        Levels definitions = levelsInFront(repetitions.rest(), leaf.maxDefinition(), v1.getDefinition_level_encoding());
        return new Contents(
                repetitions.decoder(), definitions.decoder(), v1.getEncoding(), definitions.rest(), entries);
    }

    private record Levels(@Nullable RleDecoder decoder, ByteView rest) {}

    private Levels levelsInFront(ByteView bytes, int maxLevel, Encoding encoding) {
        if (maxLevel == 0) {
            return new Levels(null, bytes);
        }
        if (encoding == Encoding.BIT_PACKED) {
            ByteView packed = bytes.slice(0, ((long) entries() * bitsFor(maxLevel) + 7) / 8);
            return new Levels(
                    RleDecoder.ofBitPackedLevels(packed, bitsFor(maxLevel), entries()), bytes.from(packed.length()));
        }
        ByteView runs = bytes.slice(Integer.BYTES, bytes.littleEndianInt(0));
        return new Levels(levels(runs, maxLevel), bytes.from(Integer.BYTES + runs.length()));
    }

    private static @Nullable RleDecoder levels(ByteView runs, int maxLevel) {
        return maxLevel == 0 ? null : new RleDecoder(runs, bitsFor(maxLevel));
    }

    private static int bitsFor(int maxLevel) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
    }

    private void verifyChecksum() {
        if (!header.isSetCrc()) {
            return;
        }
        CRC32 checksum = new CRC32();
        checksum.update(body.array(), body.start(), body.length());
        if ((int) checksum.getValue() != header.getCrc()) {
            throw new MalformedException("the page is damaged: its checksum is %08x, but its header says %08x"
                    .formatted(checksum.getValue(), header.getCrc()));
        }
    }
}
