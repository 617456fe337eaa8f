package dev.pqlab.analysis.inspect;

import dev.pqlab.core.convention.FileMetadata;
import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.store.StoredFile;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.profile.ColumnProfile;
import dev.pqlab.reader.profile.FileProfile;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.table.WholeTable;
import dev.pqlab.writer.FormatOutput;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.ParquetOutput;
import dev.pqlab.writer.StoredForm;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.commons.io.function.Uncheck;

/**
 * Some evenly spaced runs of a table's rows, written in memory as the cure would write them. Each run is one page, so the pages'
 * ranges show how well a column is clustered even where the table has no statistics.
 *
 * @param scale how many of the table's rows each of its rows stands for
 */
record CuredSample(TableProfile written, double scale) {
    private static final int RUNS = 8;
    private static final long MOST_RUN_ROWS = 20_000;
    private static final long MOST_RUN_BYTES = 2_000_000;

    static CuredSample of(TableOpener tables, Symptoms symptoms, Layout layout) {
        TableProfile table = symptoms.table();
        long period = Math.max(1, table.rows() / RUNS);
        long fitting = MOST_RUN_BYTES / Math.max(1, symptoms.plainBytes() / table.rows());
        long runRows = Math.max(1, Math.min(period, Math.min(MOST_RUN_ROWS, fitting)));
        List<Long> starts = LongStream.range(0, RUNS)
                .mapToObj(run -> run * period + (period - runRows) / 2)
                .toList();
        Runs runs = Runs.of(symptoms, starts, runRows);
        WholeTable all = tables.rows(runs.files());
        BatchSource rows = StoredForm.retyped(
                BatchSource.of(all.schema(), all.metadata(), consumer -> all.forEachAt(runs.rowNumbers(), consumer)),
                layout);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        Uncheck.run(() -> {
            FormatOutput output = new ParquetOutput(
                    rows.schema(),
                    FileMetadata.ofWhole(rows.schema(), rows.metadata()),
                    layout.withPageRows((int) runRows),
                    List.of(),
                    file,
                    tables.workers());
            rows.forEach(output);
            output.finish();
        });
        TableProfile written = profileOf(new HeldFile(file.toByteArray()), tables.workers());
        return new CuredSample(written, (double) table.liveRows() / (double) Math.max(1, written.rows()));
    }

    /** Just the files that hold some runs, and the numbers that the runs' rows have among those files. */
    private record Runs(Snapshot files, ValueSet rowNumbers) {
        static Runs of(Symptoms symptoms, List<Long> starts, long runRows) {
            ValueSet wanted = ValueSet.union(starts.stream()
                    .map(first -> ValueSet.between(Value.of(first), Value.of(first + runRows)))
                    .toList());
            if (symptoms.snapshot().kind() != Snapshot.Kind.MANY_FILES) {
                return new Runs(symptoms.snapshot(), wanted);
            }
            List<DataFile> chosen = new ArrayList<>();
            List<ValueSet> numbers = new ArrayList<>();
            long first = 0;
            long leftOut = 0;
            for (FileProfile file : symptoms.table().eachFile()) {
                ValueSet own = file.rows() == 0
                        ? ValueSet.EMPTY
                        : wanted.and(ValueSet.between(Value.of(first), Value.of(first + file.rows())));
                if (own.equals(ValueSet.EMPTY)) {
                    leftOut += file.rows();
                } else {
                    chosen.add(file.file());
                    numbers.add(own.shiftedBy(-leftOut));
                }
                first += file.rows();
            }
            return new Runs(symptoms.snapshot().withFiles(chosen), ValueSet.union(numbers));
        }
    }

    private static TableProfile profileOf(StoredFile file, Workers workers) {
        Path name = Path.of(file.location());
        Snapshot alone = new Snapshot(
                TableSource.of(name),
                Snapshot.Kind.ONE_FILE,
                List.of(DataFile.logged(name, file.location(), file.length(), null, null)),
                null);
        return TableProfile.of(new TableOpener(unused -> file, workers), alone, column -> true);
    }

    /** What some of the table's columns would take in all. One that the sample lacks takes nothing. */
    long total(List<ColumnProfile> columns, ToLongFunction<ColumnProfile> figure) {
        return Math.round(scale
                * (double) columns.stream()
                        .flatMap(column -> copyOf(column).stream())
                        .mapToLong(figure)
                        .sum());
    }

    Optional<ColumnProfile> copyOf(ColumnProfile column) {
        return written.column(column.column().name());
    }

    long footerBytesOfGroup() {
        return written.eachFile().get(0).footerBytes() / Math.max(1, written.rowGroups());
    }

    /** The sample holds users' data, and so never reaches a disk. */
    private static final class HeldFile implements StoredFile {
        private final byte[] bytes;

        HeldFile(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public String location() {
            return "sample.parquet";
        }

        @Override
        public long length() {
            return bytes.length;
        }

        @Override
        public void read(long position, byte[] into, int offset, int length) {
            System.arraycopy(bytes, (int) position, into, offset, length);
        }

        @Override
        public void close() {}
    }
}
