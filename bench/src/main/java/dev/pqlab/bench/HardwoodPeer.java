package dev.pqlab.bench;

import dev.hardwood.HardwoodContext;
import dev.hardwood.InputFile;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnProjection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Answers each {@link HandScan} with Hardwood's column readers on all cores. */
public final class HardwoodPeer {
    private HardwoodPeer() {}

    public static void main(String[] unused) {
        try (HardwoodContext threads = HardwoodContext.create()) {
            PeerProcess.serve((scan, file) ->
                    HandScan.valueOf(scan).answer((columns, consumer) -> scan(file, threads, columns, consumer)));
        }
    }

    private static void scan(
            Path file, HardwoodContext threads, List<String> columns, Consumer<HandScan.Rows> consumer) {
        try (ParquetFileReader reader = ParquetFileReader.open(InputFile.of(file), threads);
                ColumnReaders readers =
                        reader.columnReaders(ColumnProjection.columns(columns.toArray(String[]::new)))) {
            Batch batch =
                    new Batch(columns.stream().map(readers::getColumnReader).toList());
            while (readers.nextBatch()) {
                consumer.accept(batch);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private record Batch(List<ColumnReader> readers) implements HandScan.Rows {
        @Override
        public int size() {
            return readers.get(0).getRecordCount();
        }

        @Override
        public int[] ints(int column) {
            return readers.get(column).getInts();
        }

        @Override
        public long[] longs(int column) {
            return readers.get(column).getLongs();
        }

        @Override
        public byte[] bytes(int column) {
            return readers.get(column).getBinaryValues();
        }

        @Override
        public int[] offsets(int column) {
            return readers.get(column).getBinaryOffsets();
        }

        @Override
        public IntPredicate nulls(int column) {
            return readers.get(column).getLeafValidity()::isNull;
        }
    }
}
