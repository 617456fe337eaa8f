package dev.pqlab.writer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.convention.FileMetadata;
import dev.pqlab.core.convention.NewerTypes;
import dev.pqlab.core.convention.SparkCalendar;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.CompanionFiles;
import dev.pqlab.core.io.Hashes;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.ParquetTypes;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchPile;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.work.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** A Parquet file with statistics, a page index and page checksums. Its columns are encoded in parallel. */
public final class ParquetOutput implements FormatOutput {
    private static final int DEFAULT_ROW_GROUP_ROWS = 1_000_000;
    /**
     * Rows whose values take this much memory are a stretch. Its end also ends the row group or, if the layout fixes
     * their rows, a page.
     */
    private static final long STRETCH_BYTES = 160 << 20;

    /** When a column's waiting values weigh this much, it is encoded so far, together with those of an eighth of that weight. */
    private static final long STEP_BYTES = 8 << 20;

    /** The encoder takes more room for a nested value than its bytes do. */
    private static final int NESTED_WEIGHT = 2;

    private final Schema schema;
    private final FileMetadata metadata;
    private final Layout layout;
    private final Workers workers;
    private final List<List<ChunkEncoder.Plan>> plans = new ArrayList<>();
    private final List<SortingColumn> sortingColumns;
    private final @Nullable MessageDigest content;
    private final ParquetStream stream;
    private final ParquetFileWriter file;
    private final BatchPile waiting;
    private final long[] columnBytes;
    private final long[] waitingWeights;
    /** For each column of the open row group, once some of its rows have been encoded. */
    private final @Nullable ColumnEncoder[] encoders;

    private PageMemory pageMemory = new PageMemory();
    private long waitingBytes;
    private int groupRows;
    private int rowGroups;
    private EncodedChunks earlier = EncodedChunks.none();

    /** The numbers of waiting rows after which a page must end. */
    private final BitSet pageEnds = new BitSet();

    public ParquetOutput(
            Schema schema,
            FileMetadata metadata,
            Layout layout,
            List<SortKey> sortedBy,
            OutputStream out,
            Workers workers)
            throws IOException {
        this.schema = schema;
        this.metadata = metadata;
        this.layout = layout;
        this.workers = workers;
        List<Type> types = schema.columns().stream().map(ParquetTypes::of).toList();
        List<ColumnSettings> settings = layout.settingsOf(schema);
        for (int index = 0; index < schema.size(); index++) {
            plans.add(plansOf(schema.column(index), types.get(index), settings.get(index)));
        }
        if (settings.stream().anyMatch(each -> each.bloomFpp() != null)
                && settings.stream().noneMatch(each -> each.bloomFpp() != null && Boolean.TRUE.equals(each.bloom()))) {
            throw new BadRequestException("bloom_fpp is given, but no column that it applies to has a bloom filter");
        }
        sortingColumns = sortingColumns(sortedBy);
        waiting = new BatchPile(schema.types());
        columnBytes = new long[schema.size()];
        waitingWeights = new long[schema.size()];
        encoders = new ColumnEncoder[schema.size()];
        content = layout.companions().isEmpty() ? null : Hashes.sha256();
        stream = new ParquetStream(content == null ? out : new DigestOutputStream(out, content));
        file = new ParquetFileWriter(
                stream,
                new MessageType("schema", types),
                ParquetFileWriter.Mode.CREATE,
                0,
                0,
                null,
                ParquetProperties.builder().build());
        file.start();
    }

    private List<ChunkEncoder.Plan> plansOf(Column column, Type type, ColumnSettings settings) {
        Codec codec = requireNonNull(settings.codec());
        PageCompressor compressor = new PageCompressor(codec, codec.level(settings.level()));
        Shape shape = column.type().shape();
        List<ColumnType> leafTypes = shape == null
                ? List.of(column.type())
                : shape.leaves().stream().map(Shape.Leaf::type).toList();
        List<ChunkEncoder.Plan> ofLeaves = new ArrayList<>();
        for (ColumnDescriptor leaf : new MessageType("column", type).getColumns()) {
            ColumnType leafType = leafTypes.get(ofLeaves.size());
            Column alone = new Column(
                    String.join(".", leaf.getPath()), leafType, true, leaf.getPrimitiveType(), column.categories());
            LeafFormat format = new LeafFormat(alone, leaf.getPrimitiveType());
            ofLeaves.add(new ChunkEncoder.Plan(
                    format,
                    new MessageType("leaf", pathTo(type, List.of(leaf.getPath()))),
                    settings,
                    compressor,
                    layout.pageRows(),
                    SparkCalendar.of(metadata.ofTable()).rebaseOf(leafType, alone.isInt96()),
                    SparkCalendar.isSparks(metadata.ofTable())));
        }
        return ofLeaves;
    }

    /** A type with only the fields on the way to one leaf. */
    private static Type pathTo(Type type, List<String> path) {
        return type.isPrimitive()
                ? type
                : type.asGroupType()
                        .withNewFields(pathTo(type.asGroupType().getType(path.get(1)), path.subList(1, path.size())));
    }

    /** Parquet's order of floats has no place for NaN. Some types, such as INT96, have no order at all. */
    private List<SortingColumn> sortingColumns(List<SortKey> keys) {
        return keys.stream()
                .takeWhile(key -> schema.column(key.column()).type().kind() != ColumnType.Kind.FLOAT
                        && plans.get(key.column()).get(0).format().isOrdered()
                        && !NewerTypes.hasOne(schema.column(key.column()).name(), metadata.ofTable()))
                .map(key -> new SortingColumn(
                        plans.subList(0, key.column()).stream()
                                .mapToInt(List::size)
                                .sum(),
                        key.descending(),
                        key.nullsFirst()))
                .toList();
    }

    @Override
    public void accept(Batch batch) {
        acceptUntil(Long.MAX_VALUE, batch);
    }

    @Override
    public boolean hasReached(long bytes) {
        return rowGroups > 0 && stream.getPos() >= bytes;
    }

    @Override
    public int acceptUntil(long bytes, Batch batch) {
        int[] weights = weights(batch);
        int mostRows = requireNonNullElse(layout.rowGroupRows(), DEFAULT_ROW_GROUP_ROWS);
        int from = 0;
        for (int row = 0; row < batch.size(); row++) {
            waitingBytes += weights[row];
            boolean full = ++groupRows == mostRows;
            // With exact pages in an exact row group, a stretch can end only where a page does.
            boolean heavy = waitingBytes >= STRETCH_BYTES
                    && (layout.rowGroupRows() == null
                            || layout.pageRows() == null
                            || groupRows % layout.pageRows() == 0);
            if (full || heavy) {
                hold(batch.slice(from, row + 1 - from));
                from = row + 1;
                endStretch(full || layout.rowGroupRows() == null);
                if (hasReached(bytes)) {
                    return from;
                }
            }
        }
        if (from < batch.size()) {
            hold(batch.slice(from, batch.size() - from));
            if (Arrays.stream(waitingWeights).anyMatch(weight -> weight >= STEP_BYTES)) {
                encodeColumns(STEP_BYTES / 8, false, false);
            }
        }
        return batch.size();
    }

    private void hold(Batch rows) {
        metadata.accept(rows);
        waiting.add(rows.copy());
    }

    /** What each row takes in memory when it is not encoded, so that cuts do not depend on how it arrived. It also weighs the columns. */
    private int[] weights(Batch batch) {
        int[] weights = new int[batch.size()];
        Arrays.fill(
                weights,
                schema.types().stream()
                        .mapToInt(type -> type.isHeldAsBytes() ? Integer.BYTES : Long.BYTES)
                        .sum());
        for (int index = 0; index < schema.size(); index++) {
            if (!schema.column(index).type().isHeldAsBytes()) {
                waitingWeights[index] += (long) Long.BYTES * weights.length;
                continue;
            }
            int[] ids = batch.column(index) instanceof DictionaryVector encoded ? encoded.ids() : null;
            BytesVector values = (BytesVector)
                    (batch.column(index) instanceof DictionaryVector encoded
                            ? encoded.dictionary().entries()
                            : batch.column(index).flat());
            int factor = schema.column(index).type().shape() == null ? 1 : NESTED_WEIGHT;
            long total = (long) Integer.BYTES * weights.length;
            for (int row = 0; row < weights.length; row++) {
                int weight = factor * values.length(ids == null ? row : ids[row]);
                weights[row] += weight;
                total += weight;
            }
            waitingWeights[index] += total;
        }
        return weights;
    }

    private void endStretch(boolean endsRowGroup) {
        encodeColumns(0, true, endsRowGroup);
        waiting.clear();
        pageEnds.clear();
        waitingBytes = 0;
        if (endsRowGroup) {
            writeRowGroup();
        }
    }

    private void encodeColumns(long leastWeight, boolean endsStretch, boolean endsRowGroup) {
        // The largest columns take longest to encode, so they start first.
        List<Integer> columns = IntStream.range(0, schema.size())
                .filter(column -> waitingWeights[column] >= leastWeight)
                .boxed()
                .sorted(Comparator.comparingLong(column -> -waitingWeights[column]))
                .toList();
        workers.forEach(columns, column -> encode(column, endsStretch, endsRowGroup));
    }

    private void encode(int column, boolean endsStretch, boolean endsRowGroup) {
        waitingWeights[column] = 0;

        try {
            ColumnEncoder encoder = encoders[column];
            if (encoder == null) {
                encoder = new ColumnEncoder(schema.column(column), plans.get(column), rowGroups, pageMemory, earlier);
                encoders[column] = encoder;
            }
            encoder.append(waiting.take(column), pageEnds, endsStretch);
            if (endsRowGroup) {
                encoder.finish();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeRowGroup() {
        try {
            file.startBlock(groupRows);
            for (int column = 0; column < schema.size(); column++) {
                long start = file.getPos();
                requireNonNull(encoders[column]).moveTo(file);
                encoders[column] = null;
                columnBytes[column] += file.getPos() - start;
            }
            file.endBlock();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        pageMemory = new PageMemory();
        groupRows = 0;
        rowGroups++;
    }

    @Override
    public void endPage() {
        pageEnds.set(waiting.size());
    }

    @Override
    public void endRowGroup() {
        if (groupRows > 0) {
            endStretch(true);
        }
    }

    @Override
    public void finish() throws IOException {
        endRowGroup();
        Map<String, String> all = metadata.keys();
        if (content != null) {
            all.put(CompanionFiles.CONTENT_KEY, HexFormat.of().formatHex(content.digest()));
        }
        stream.end(file, all, new FooterAmendments(sortingColumns, metadata.ofTable()));
    }

    /** Shares its chunks with other files of the same rows and blocks. Call before the first row. */
    public void share(EncodedChunks chunks) {
        earlier = chunks;
    }

    /** What a column takes in the row groups that have ended. */
    public long bytesOf(int column) {
        return columnBytes[column];
    }
}
