package dev.pqlab.analysis.rewrite;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.convention.SparkCalendar;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.CompanionFiles;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.ValueIds;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.query.QueryRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.OpenFile;
import dev.pqlab.reader.table.WholeTable;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Companions;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.ValueEncoding;
import dev.pqlab.writer.order.RowOrder;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** Builds a file's bitmap indexes, cube and copies, each marked with the fingerprint of that file. */
final class CompanionWriter {
    private static final int MOST_INDEXED_VALUES = 1 << 20;

    /** A lookup fetches whole pages of the index, so they are cut to hold about this many rows of the table. */
    private static final int TABLE_ROWS_PER_INDEX_PAGE = 4096;

    private final Rewrite rewrite;
    private final Snapshot written;
    private final WholeTable rows;
    private final Map<String, String> marks;

    private CompanionWriter(Rewrite rewrite, Path file) {
        this.rewrite = rewrite;
        written = Snapshot.of(file);
        rows = rewrite.tables().rows(written, rewrite.progress());
        try (OpenFile open = rewrite.tables().openFile(written, written.files().get(0))) {
            // A companion is read in its file's calendar.
            marks = SparkCalendar.keysAmong(open.table().metadata());
            marks.put(CompanionFiles.VERSION_KEY, CompanionFiles.VERSION);
            marks.put(
                    CompanionFiles.SOURCE_KEY,
                    open.parquet().orElseThrow().footer().fingerprint());
        }
    }

    /** Throws if a table of this schema cannot be given them. */
    static void check(Companions wanted, Schema schema) {
        wanted.bitmapIndexes().forEach(name -> placeOf(name, schema));
        wanted.copies().forEach(copy -> TableWriter.check(schema, copy));
        if (wanted.cube() != null) {
            cubeQuery(wanted.cube(), schema).bind(schema);
        }
    }

    private static int placeOf(String name, Schema schema) {
        Schema whole = new Schema(schema.columns());
        int place = whole.find(name).orElseThrow(() -> whole.unknown(name));
        if (whole.column(place).type().shape() != null) {
            throw new BadRequestException("column " + name + " is nested, and so cannot be indexed or be in a cube");
        }
        return place;
    }

    /** Builds them from a file at its hidden place, and puts them beside the name that it will have. */
    static void write(Rewrite rewrite, Companions wanted, Path file, Path finalName) {
        CompanionWriter writer = new CompanionWriter(rewrite, file);
        new Destination(CompanionFiles.of(finalName).folder()).replace(staging -> {
            CompanionFiles files = new CompanionFiles(Files.createDirectory(staging.content()));
            wanted.bitmapIndexes().stream()
                    .map(name -> placeOf(name, writer.rows.schema()))
                    .distinct()
                    .forEach(place -> writer.index(place, files.index(place)));
            if (wanted.cube() != null) {
                try {
                    writer.cube(wanted.cube(), files.cube());
                } catch (UnsupportedDataException e) {
                    throw new UnsupportedDataException("the cube of " + finalName, String.valueOf(e.getMessage()), e);
                }
            }
            for (int copy = 0; copy < wanted.copies().size(); copy++) {
                rewrite.run(
                        BatchSource.of(writer.rows.schema(), writer.marks, writer.rows::forEach),
                        wanted.copies().get(copy),
                        files.copy(copy + 1));
            }
            for (Path companion : files.files()) {
                Files.writeString(companion, CompanionFiles.TRAILER, StandardOpenOption.APPEND);
            }
        });
    }

    private void index(int place, Path file) {
        Column column = rows.schema().column(place);
        ValueIds values = ValueIds.keepingBits(FlatVector.of(column.type(), 0));
        List<RoaringBitmap> bitmaps = new ArrayList<>();
        AtomicLong seen = new AtomicLong();
        SqlStatement select = SqlStatement.parse("SELECT " + SqlStatement.nameInSql(column.name()) + " FROM t");
        new QueryRunner(rewrite.tables()).run(select, List.of(written), ReaderProfile.FULL.engine(), query -> batch -> {
            int[] ids = new int[batch.size()];
            values.assign(batch.column(0), ids);
            long first = seen.getAndAdd(ids.length);
            if (values.distinct().size() > MOST_INDEXED_VALUES || seen.get() > Integer.MAX_VALUE) {
                throw new BadRequestException(
                        "a bitmap index on %s would pass the limit of %d distinct values or %d rows; try a bloom filter"
                                .formatted(column.name(), MOST_INDEXED_VALUES, Integer.MAX_VALUE));
            }
            while (bitmaps.size() < values.distinct().size()) {
                bitmaps.add(new RoaringBitmap());
            }
            for (int row = 0; row < ids.length; row++) {
                bitmaps.get(ids[row]).add((int) first + row);
            }
        });
        BytesVector packed = new BytesVector(bitmaps.size());
        for (RoaringBitmap bitmap : bitmaps) {
            bitmap.runOptimize();
            ByteBuffer bytes = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
            bitmap.serialize(bytes);
            packed.append(bytes.array(), 0, bytes.capacity());
        }
        Schema schema = new Schema(List.of(
                new Column("value", column.type(), true, column.parquetType()),
                new Column("rows", ColumnType.BINARY, false)));
        Layout layout = Layout.of(FileFormat.PARQUET)
                .withOrder(new RowOrder.Sorted("1"))
                .withSettings(ColumnSettings.encodedAs(ValueEncoding.PLAIN))
                .withPageRows(
                        (int) Math.max(1, (long) TABLE_ROWS_PER_INDEX_PAGE * bitmaps.size() / Math.max(1, seen.get())));
        rewrite.run(
                BatchSource.of(
                        schema,
                        marks,
                        consumer -> consumer.accept(Batch.of(List.of(values.distinct(), packed), bitmaps.size()))),
                layout,
                file);
    }

    private static SqlStatement cubeQuery(Companions.Cube cube, Schema schema) {
        Function<List<String>, Stream<Column>> columns = names ->
                names.stream().map(name -> schema.column(placeOf(name, schema))).distinct();
        List<String> by = columns.apply(cube.by())
                .map(column -> {
                    if (column.type().kind() == ColumnType.Kind.FLOAT) {
                        throw new BadRequestException("a cube cannot be grouped by " + column.name()
                                + ", since grouping floats would merge 0 with -0");
                    }
                    return SqlStatement.nameInSql(column.name());
                })
                .toList();
        Stream<String> measures = columns.apply(cube.measures())
                .flatMap(column -> Stream.of("count", "sum", "min", "max")
                        .filter(function -> column.type().isNumber() || !function.equals("sum"))
                        .map(function -> function + "(" + SqlStatement.nameInSql(column.name()) + ") AS "
                                + SqlStatement.nameInSql(CompanionFiles.measureColumn(function, column.name()))));
        return SqlStatement.parse(Stream.of(
                        by.stream(),
                        Stream.of("count(*) AS " + SqlStatement.nameInSql(CompanionFiles.ROWS_COLUMN)),
                        measures)
                .flatMap(items -> items)
                .collect(Collectors.joining(", ", "SELECT ", " FROM t GROUP BY " + String.join(", ", by))));
    }

    /** The groups stay in the order in which they first occur, as they would in an answer from the table itself. */
    private void cube(Companions.Cube cube, Path file) {
        SqlStatement statement = cubeQuery(cube, rows.schema());
        Query query = statement.bind(rows.schema());
        Map<String, String> metadata = new TreeMap<>(marks);
        metadata.put(
                CompanionFiles.DIMENSIONS_KEY,
                String.valueOf(requireNonNull(query.grouping()).keys().size()));
        rewrite.run(
                BatchSource.of(
                        query.resultSchema(),
                        metadata,
                        consumer -> new QueryRunner(rewrite.tables())
                                .run(statement, List.of(written), ReaderProfile.FULL.engine(), bound -> consumer)),
                Layout.of(FileFormat.PARQUET),
                file);
    }
}
