package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.convention.NewerTypes;
import dev.pqlab.core.convention.SparkCalendar;
import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.Hashes;
import dev.pqlab.core.io.IndexChecksums;
import dev.pqlab.reader.Fetching;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet file's footer, checked to be consistent with itself. */
public final class Footer {
    static final ParquetMetadataConverter LIBRARY = new ParquetMetadataConverter();

    private static final int BYTES_PER_FIELD = 64;
    private static final int MAGIC_BYTES = 4;
    private static final int TAIL_BYTES = Integer.BYTES + MAGIC_BYTES;

    private final FileMetaData metadata;
    private final ParquetColumns columns;
    private final long[] firstRows;
    private final long offset;
    private final ByteView bytes;

    private final @Nullable ByteView wholeFile;
    private final DecodedMetadata memory;
    private @Nullable IndexChecksums checksums;

    /** The same footer, as another read has fetched it. */
    private Footer(Footer known, Stored stored, ParquetColumns columns) {
        metadata = known.metadata;
        firstRows = known.firstRows;
        memory = known.memory;
        offset = known.offset;
        bytes = known.bytes;
        wholeFile = stored.wholeFile();
        this.columns = columns;
    }

    private Footer(FileMetaData metadata, Stored stored, ParquetColumns columns, DecodedMetadata memory) {
        bytes = stored.bytes().followedBy(ByteView.allocate(0));
        wholeFile = null;
        this.metadata = metadata;
        this.memory = memory;
        offset = stored.offset();
        this.columns = columns;
        firstRows = new long[rowGroups() + 1];
        int leaves = columns.leaves().size();
        for (int index = 0; index < rowGroups(); index++) {
            RowGroup group = metadata.getRow_groups().get(index);
            firstRows[index + 1] = firstRows[index] + group.getNum_rows();
            if (group.getNum_rows() < 0 || firstRows[index + 1] < 0 || group.getColumnsSize() != leaves) {
                throw new MalformedException("row group %d claims %d rows and %d of the %d columns"
                        .formatted(index, group.getNum_rows(), group.getColumnsSize(), leaves));
            }
            requireValuesForRows(index);
        }
    }

    /** A count of rows is answered from the footer alone, so the columns must bear it out. */
    private void requireValuesForRows(int rowGroup) {
        long rows = endRow(rowGroup) - firstRow(rowGroup);
        for (Leaf leaf : columns.leaves()) {
            ColumnChunk chunk = chunk(rowGroup, leaf);
            long values = chunk.isSetMeta_data() ? chunk.getMeta_data().getNum_values() : rows;
            if (leaf.maxRepetition() == 0 ? values != rows : values < rows) {
                throw new MalformedException("row group %d claims %d rows, but its column %s has %d values"
                        .formatted(rowGroup, rows, leaf.name(), values));
            }
        }
    }

    /** Fetches it as an engine does: once for each split of the file. */
    public static Footer read(CountedInput input, Fetching fetching, Ledger ledger) {
        return read(input, fetching, fetching.splitsOf(input.length()), DecodedMetadata.none(), ledger);
    }

    /** The same for an engine that divides the file among so many tasks. */
    public static Footer read(
            CountedInput input, Fetching fetching, long splits, DecodedMetadata memory, Ledger ledger) {
        Footer footer = fetch(input, fetching, ledger).decode(input.location(), memory);
        for (long split = 1; split < splits; split++) {
            fetch(input, fetching, ledger);
        }
        return footer;
    }

    /** Takes two requests, or one if the footer is within the guessed number of bytes from the end. */
    private static Stored fetch(CountedInput input, Fetching fetching, Ledger ledger) {
        if (input.length() < MAGIC_BYTES + TAIL_BYTES) {
            throw notParquet(input, ledger);
        }
        int fetched = (int) Math.min(input.length(), Math.max(TAIL_BYTES, fetching.tailOf(input.length())));
        ByteView tail = input.fetchTail(
                fetched,
                bytes -> footerLength(bytes) + TAIL_BYTES <= fetched ? footerLength(bytes) + TAIL_BYTES : TAIL_BYTES,
                ledger);
        String magic = magic(tail.from(fetched - MAGIC_BYTES));
        if (!magic.equals("PAR1")) {
            throw magic.equals("PARE") ? encrypted(input.location()) : notParquet(input, ledger);
        }
        long length = footerLength(tail);
        Part part = Part.ofFile(input.length() - TAIL_BYTES - length, length, Purpose.FOOTER);
        ByteView bytes = length + TAIL_BYTES <= fetched
                ? tail.slice(fetched - TAIL_BYTES - length, length)
                : input.fetch(part, ledger);
        return new Stored(part.offset(), bytes, fetching.takesWhole(input.length()) ? tail : null);
    }

    /**
     * A footer as its bytes, which take far less memory than it does.
     *
     * @param wholeFile null unless the engine fetched the whole file with it
     */
    public record Stored(
            long offset, ByteView bytes, @Nullable ByteView wholeFile) {
        public long heldBytes() {
            return (wholeFile == null ? bytes : wholeFile).length();
        }

        public Footer decode(String location, DecodedMetadata memory) {
            try {
                Footer known = memory.ofFile(location, bytes.length(), Footer.class, () -> {
                    FileMetaData metadata =
                            Thrift.read("footer", bytes.stream(), in -> Util.readFileMetaData(in, bytes.length()));
                    return new Footer(metadata, this, columnsOf(metadata, memory), memory);
                });
                return new Footer(known, this, known.columns);
            } catch (MalformedException e) {
                throw e.at(location);
            }
        }
    }

    private static ParquetColumns columnsOf(FileMetaData metadata, DecodedMetadata memory) {
        Map<String, String> keys = keysOf(metadata);
        List<Object> declared = Arrays.asList(
                metadata.getSchema(),
                metadata.getColumn_orders(),
                SparkCalendar.isSparks(keys),
                SparkCalendar.of(keys));
        return memory.ofFile(
                declared,
                (long) BYTES_PER_FIELD * metadata.getSchemaSize(),
                ParquetColumns.class,
                () -> new ParquetColumns(messageOf(metadata), keys));
    }

    DecodedMetadata memory() {
        return memory;
    }

    /** Holds no other bytes that were fetched with it, unless those are the whole file. */
    public Stored stored() {
        return new Stored(offset, bytes, wholeFile);
    }

    private static long footerLength(ByteView tail) {
        return Integer.toUnsignedLong(tail.littleEndianInt(tail.length() - TAIL_BYTES));
    }

    private static DamagedDataException notParquet(CountedInput input, Ledger ledger) {
        String start =
                magic(input.fetch(Part.ofFile(0, Math.min(MAGIC_BYTES, input.length()), Purpose.FOOTER), ledger));
        return new DamagedDataException(
                input.location(),
                start.equals("PAR1")
                        ? "the Parquet file is truncated or still being written: its footer is missing"
                        : "not a Parquet file: it neither starts nor ends with PAR1");
    }

    static UnsupportedDataException encrypted(String place) {
        return new UnsupportedDataException(place, "it is encrypted, and encrypted Parquet is not supported");
    }

    private static String magic(ByteView bytes) {
        return new String(bytes.array(), bytes.start(), bytes.length(), StandardCharsets.ISO_8859_1);
    }

    /** Leaves out the row groups, whose statistics the library would convert for every column. */
    private static MessageType messageOf(FileMetaData metadata) {
        FileMetaData schemaOnly = new FileMetaData(metadata.getVersion(), metadata.getSchema(), 0, List.of())
                .setColumn_orders(metadata.getColumn_orders());
        try {
            return LIBRARY.fromParquetMetadata(schemaOnly).getFileMetaData().getSchema();
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw new MalformedException("the footer's schema is not valid (" + e.getMessage() + ")", e);
        }
    }

    @Nullable
    ByteView wholeFile() {
        return wholeFile;
    }

    public ParquetColumns columns() {
        return columns;
    }

    public @Nullable String createdBy() {
        return metadata.getCreated_by();
    }

    /** For a file that was built from another, and so has its values in that one's calendar. */
    public Footer builtFrom(Footer source) {
        return with(new ParquetColumns(messageOf(metadata), keysOf(source.metadata)));
    }

    /** With other names for the same columns. */
    public Footer renamed(MessageType names, String location) {
        try {
            return with(new ParquetColumns(names, keysOf(metadata)));
        } catch (MalformedException e) {
            throw e.at(location);
        }
    }

    private Footer with(ParquetColumns other) {
        return new Footer(this, stored(), other);
    }

    /** A key may have no value. */
    private static Map<String, String> keysOf(FileMetaData metadata) {
        Map<String, String> pairs = new LinkedHashMap<>();
        if (metadata.isSetKey_value_metadata()) {
            metadata.getKey_value_metadata().forEach(pair -> pairs.put(pair.getKey(), pair.getValue()));
        }
        return pairs;
    }

    Map<String, String> keysAndValues() {
        Map<String, String> pairs = keysOf(metadata);
        pairs.putAll(NewerTypes.keysOf(metadata, bytes.buffer()));
        return pairs;
    }

    synchronized IndexChecksums indexChecksums() {
        if (checksums == null) {
            checksums = IndexChecksums.read(metadata, keysOf(metadata).get(IndexChecksums.KEY));
        }
        return checksums;
    }

    /** As parquet-java holds it, with the file's own names. */
    public ParquetMetadata inLibraryTerms() throws IOException {
        return LIBRARY.fromParquetMetadata(metadata);
    }

    /** A hash of the footer's bytes. */
    public String fingerprint() {
        MessageDigest hash = Hashes.sha256();
        hash.update(bytes.buffer());
        return HexFormat.of().formatHex(hash.digest());
    }

    /** Where the footer starts in the file. */
    public long offset() {
        return offset;
    }

    public int rowGroups() {
        return metadata.getRow_groupsSize();
    }

    public RowGroup rowGroup(int index) {
        return metadata.getRow_groups().get(index);
    }

    /** The rows of all row groups. Some writers get the footer's own total wrong. */
    public long rows() {
        return firstRows[rowGroups()];
    }

    long firstRow(int rowGroup) {
        return firstRows[rowGroup];
    }

    public long endRow(int rowGroup) {
        return firstRows[rowGroup + 1];
    }

    ColumnChunk chunk(int rowGroup, Leaf leaf) {
        return rowGroup(rowGroup).getColumns().get(leaf.index());
    }
}
