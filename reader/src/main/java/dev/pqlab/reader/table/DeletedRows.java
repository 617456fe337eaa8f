package dev.pqlab.reader.table;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Deletes;
import dev.pqlab.reader.snapshot.LogInput;
import dev.pqlab.reader.snapshot.TableSchema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The deletes of one scan's files. Each is read once, when the first file is read that it applies to. One thread
 * lists and loads them, and any thread may then test rows.
 */
final class DeletedRows {
    private static final Schema POSITION_COLUMNS = new Schema(
            List.of(new Column("file_path", ColumnType.TEXT, false), new Column("pos", ColumnType.BIGINT, false)));

    private final FileOpener opener;
    private final Set<String> logged = new HashSet<>();

    /** By the name of a file of positions, and then by the data file that they are of. */
    private final Map<String, Map<String, RoaringBitmap>> listed = new HashMap<>();

    private final Map<Schema, DeletedKeys> keys = new HashMap<>();
    private final Map<String, Integer> numberOfKeyFile = new HashMap<>();

    DeletedRows(FileOpener opener) {
        this.opener = opener;
    }

    /** The deletes that apply to one data file. */
    final class OfFile {
        private final List<Deletes> all;
        private final RoaringBitmap positions = new RoaringBitmap();

        /** The numbers of its files of keys, by the columns that they compare. */
        private final Map<Schema, KeyFiles> keyFiles = new LinkedHashMap<>();

        private @Nullable Ledger reads;
        private boolean readsLogged;

        OfFile(DataFile file) {
            all = file.deletes();
            for (Deletes deletes : all) {
                if (deletes instanceof Deletes.Keys byKey) {
                    keyFiles.computeIfAbsent(
                                    byKey.keys(),
                                    columns ->
                                            new KeyFiles(keys.computeIfAbsent(columns, DeletedKeys::new), new BitSet()))
                            .numbers()
                            .set(numberOf(byKey));
                }
            }
        }

        /** Conditions that the rows which still count pass, once the deletes have been loaded. */
        List<Condition> tests(MemberSlots slots) {
            List<Condition> tests = new ArrayList<>();
            if (all.stream().anyMatch(deletes -> !(deletes instanceof Deletes.Keys))) {
                tests.add(new Undeleted(slots.position(), positions));
            }
            keyFiles.forEach(
                    (columns, files) -> tests.add(files.keys().passing(slots.valuesOf(columns), files.numbers())));
            return tests;
        }

        /** Loads them, unless that is done, and returns what it read. */
        Ledger load() {
            if (reads == null) {
                Ledger own = new Ledger();
                all.forEach(deletes -> load(deletes, own));
                reads = own;
            }
            return reads;
        }

        private void load(Deletes deletes, Ledger ledger) {
            if (deletes instanceof Deletes.Vector vector) {
                vector.decoder()
                        .forEachPosition(
                                LogInput.ofDeletes(opener.storage(), ledger),
                                position -> positions.add(asUnsigned(position, vector)));
            } else if (deletes instanceof Deletes.Positions list) {
                positions.or(listed.computeIfAbsent(list.name(), name -> positionsIn(list, ledger))
                        .getOrDefault(list.dataFile(), new RoaringBitmap()));
            } else if (deletes instanceof Deletes.Keys byKey && logged.add(byKey.name())) {
                DeletedKeys alike = requireNonNull(keys.get(byKey.keys()));
                int number = numberOf(byKey);
                read(opener, byKey.file(), byKey.keys(), ledger, rows -> alike.add(number, rows));
            }
        }

        /** Loads them if need be, and logs the reads once. */
        void loadInto(Ledger ledger) {
            if (!readsLogged) {
                ledger.attach(load());
                readsLogged = true;
            }
        }

        /** Logs what loading would fetch at most. */
        void logMost(Ledger ledger) {
            for (Deletes deletes : all) {
                long offset = deletes instanceof Deletes.Vector vector ? vector.offset() : 0;
                if (deletes.bytes() > 0 && logged.add(deletes.name() + "@" + offset)) {
                    Part part = Part.ofFile(offset, deletes.bytes(), Purpose.DATA);
                    ledger.request(new Request(deletes.name(), offset, part.length(), List.of(part), Phase.STREAM));
                }
            }
        }
    }

    private record KeyFiles(DeletedKeys keys, BitSet numbers) {}

    private int numberOf(Deletes.Keys file) {
        return numberOfKeyFile.computeIfAbsent(file.name(), unused -> numberOfKeyFile.size());
    }

    private Map<String, RoaringBitmap> positionsIn(Deletes.Positions list, Ledger ledger) {
        Map<String, RoaringBitmap> byFile = new HashMap<>();
        read(opener.keepingNames(), list.file(), POSITION_COLUMNS, ledger, batch -> {
            BytesVector paths = (BytesVector) batch.column(0).flat();
            LongVector places = (LongVector) batch.column(1).flat();
            RoaringBitmap ofFile = null;
            for (int row = 0; row < batch.size(); row++) {
                if (ofFile == null || paths.compare(row, paths, row - 1) != 0) {
                    ofFile = byFile.computeIfAbsent(paths.text(row), path -> new RoaringBitmap());
                }
                ofFile.add(asUnsigned(places.values()[row], list));
            }
        });
        return byFile;
    }

    private static int asUnsigned(long position, Deletes deletes) {
        if (position >>> Integer.SIZE != 0) {
            throw new UnsupportedDataException(
                    deletes.name(), "it deletes row " + position + " of a file, and the limit is 4 billion");
        }
        return (int) position;
    }

    /** Only the requests are logged. The rows and pages of a delete file are not the table's. */
    private static void read(FileOpener files, DataFile file, Schema columns, Ledger ledger, Consumer<Batch> rows) {
        Ledger own = new Ledger();
        List<Integer> all = IntStream.range(0, columns.sources()).boxed().toList();
        TableSchema wanted = TableSchema.declared(columns);
        try (OpenFile open = files.open(file, own)) {
            for (int source : all) {
                if (wanted.placeIn(open.table().schema(), source).isEmpty()) {
                    throw new DamagedDataException(
                            file.path().toString(),
                            "the delete file lacks its column "
                                    + columns.column(source).name());
                }
            }
            ScanSpec spec = new ScanSpec(all.stream().map(columns::column).toList(), all, List.of(), Set.copyOf(all));
            Scan scan = new Scan(spec, files.engine(), files.workers(), null, own);
            new MemberTable(wanted, open).scan(scan).forEachRemaining(morsel -> scan.read(morsel, rows));
        }
        own.close()
                .requests()
                .forEach(request -> ledger.request(new Request(
                        request.file(),
                        request.offset(),
                        request.length(),
                        request.parts().stream()
                                .map(part -> Part.ofFile(part.offset(), part.length(), part.purpose()))
                                .toList(),
                        Phase.STREAM)));
    }

    /** Chooses the rows whose positions are not in a bitmap, which is filled before any row is tested. */
    private static final class Undeleted implements Condition {
        private final ColumnRef position;
        private final RoaringBitmap deleted;

        Undeleted(ColumnRef position, RoaringBitmap deleted) {
            this.position = position;
            this.deleted = deleted;
        }

        @Override
        public List<ColumnRef> inputs() {
            return List.of(position);
        }

        @Override
        public void evaluate(Evaluator rows, byte[] marks) {
            long[] places = ((LongVector) rows.valuesOf(position).flat()).values();
            for (int row = 0; row < rows.size(); row++) {
                marks[row] = (byte) (deleted.contains((int) places[row]) ? 0 : 1);
            }
        }

        @Override
        public Verdict judge(Zones zones) {
            return Verdict.MAYBE;
        }
    }
}
