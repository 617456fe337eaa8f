package dev.pqlab.reader.table;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Trait;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.plan.FilePlan;
import dev.pqlab.reader.scan.FileScan;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.snapshot.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Many files as one table. A scan judges each by what the snapshot knows, and opens the others in turn. Small files are fetched several at once. */
final class SnapshotTable implements Table {
    private static final long LARGEST_FILE_AHEAD = 8 << 20;

    private final Snapshot snapshot;
    private final TableSchema columns;
    private final SchemaSurvey survey;
    private final Set<String> ruledOut;
    private @Nullable OpenFile open;

    /**
     * @param snapshot one that has a schema
     * @param ruledOut the names of files that are known to hold no match, and whose columns the schema may lack
     */
    SnapshotTable(Snapshot snapshot, SchemaSurvey survey, Set<String> ruledOut) {
        this.snapshot = snapshot;
        this.survey = survey;
        this.ruledOut = ruledOut;
        columns = requireNonNull(snapshot.schema());
    }

    @Override
    public Schema schema() {
        return columns.schema();
    }

    @Override
    public long bytes() {
        return snapshot.bytes();
    }

    @Override
    public long rows(Ledger ledger) {
        return snapshot.files().stream().mapToLong(file -> rowsOf(file, ledger)).sum();
    }

    private long rowsOf(DataFile file, Ledger ledger) {
        Long known = file.contents().rows();
        if (known != null) {
            return known;
        }
        try (OpenFile counted = survey.open(file, columns.stored(), ledger)) {

            return counted.table().rows(ledger);
        }
    }

    @Override
    public Iterator<Morsel> scan(Scan asked) {
        Members members = new Members(asked.on(snapshot.format()));
        boolean inTurn = asked.stopsEarly()
                || members.scan.engine().has(Trait.EAGER_WHILE_MATCHING)
                || members.scan.engine().decoder() != Engine.Decoder.PQLAB;
        if (inTurn) {
            return Iterators.flatten(Iterators.map(inTurn(members), FileScan::read));
        }
        long largest = Math.min(LARGEST_FILE_AHEAD, Runtime.getRuntime().maxMemory() / 8 / survey.filesAhead());
        return Iterators.flatten(asked.workers()
                .map(
                        Iterators.map(members.all(), Member::withDeletesLoaded),
                        survey.filesAhead(),
                        member -> member.isParquetToRead() && member.file.bytes() <= largest
                                ? member.fetchWhole()
                                : Iterators.deferred(() -> openAlone(member).read())));
    }

    @Override
    public Iterator<FileScan> files(Scan asked) {
        return inTurn(new Members(asked.on(snapshot.format())));
    }

    private Iterator<FileScan> inTurn(Members members) {
        return Iterators.map(members.all(), this::openAlone);
    }

    private FileScan openAlone(Member member) {
        close();
        if (member.skipped != null) {
            return new Dropped(member.file.name(), member.skipped, member.ledger);
        }
        open = member.open();
        return member.scanOf(open);
    }

    /** What the scans of all the files share. */
    private final class Members {
        private final Scan scan;
        private final FileFilter filter;
        private final DeletedRows deleted = new DeletedRows(survey.opener());
        private final Map<String, Long> tasks;
        private final long[] firstRows = new long[snapshot.files().size()];
        private final AtomicInteger opened = new AtomicInteger();
        private final Ledger ledger;

        Members(Scan scan) {
            requireUnited(snapshot, scan.spec());
            List<DataFile> files = snapshot.files();
            Ledger counting =
                    scan.spec().rowNumberSlot() < 0 ? null : scan.ledger().setup("count_rows");
            for (int index = 1; counting != null && index < files.size(); index++) {
                firstRows[index] = firstRows[index - 1] + rowsOf(files.get(index - 1), counting);
            }
            this.scan = files.size() > 1 ? scan.lacking(Trait.JUDGES_WHOLE_FILE) : scan;
            filter = new FileFilter(scan.spec(), scan.engine());
            tasks = SplitTasks.of(
                    files, file -> filter.reasonToSkip(columns, file).isEmpty(), scan.engine());
            ledger = scan.ledger().section();
            // The row groups and pages of a file that is never opened are not known.
            scan.ledger().atClose(closing -> {
                if (opened.get() < files.size()) {
                    closing.unobservable(null, Counter.ROW_GROUPS_TOTAL);
                    closing.unobservable(null, Counter.PAGES_TOTAL);
                }
            });
        }

        /** Each is judged, and takes its place in the ledger, when it is asked for. */
        Iterator<Member> all() {
            return Iterators.map(IntStream.range(0, firstRows.length).iterator(), index -> new Member(this, index));
        }
    }

    /** One file's share of a scan, before the file is opened. */
    private final class Member {
        private final Members all;
        private final DataFile file;
        private final long firstRow;
        private final Skip.@Nullable Reason skipped;
        private final DeletedRows.@Nullable OfFile deleted;
        private final Ledger ledger;

        Member(Members all, int index) {
            this.all = all;
            file = snapshot.files().get(index);
            firstRow = all.firstRows[index];
            skipped = ruledOut.contains(file.name())
                    ? Skip.Reason.PARTITION
                    : all.filter.reasonToSkip(columns, file).orElse(null);
            deleted = skipped != null || file.deletes().isEmpty() ? null : all.deleted.new OfFile(file);
            ledger = all.ledger.section();
        }

        /** Files can share deletes, which are logged with the first that needs them. So they are loaded in order. */
        Member withDeletesLoaded() {
            if (deleted != null) {
                deleted.load();
            }
            return this;
        }

        boolean isParquetToRead() {
            return skipped == null
                    && (file.contents().rows() != null || file.format().equals(Optional.of(FileFormat.PARQUET)));
        }

        OpenFile open() {
            all.opened.incrementAndGet();
            Long tasks = all.tasks.get(file.name());
            return tasks != null
                    ? survey.opener().openLogged(file, tasks, ledger)
                    : survey.open(file, columns.stored(), ledger);
        }

        FileScan scanOf(OpenFile opened) {
            boolean apart = opened.parquet()
                    .filter(parquet -> all.tasks.getOrDefault(file.name(), 0L)
                            >= parquet.footer().rowGroups())
                    .isPresent();
            return new MemberScan(
                    apart ? all.scan.lacking(Trait.MERGES_ACROSS_ROW_GROUPS) : all.scan,
                    columns,
                    opened,
                    deleted,
                    firstRow,
                    ledger);
        }

        /** Fetches all that the scan needs of the file, and closes it. */
        Iterator<Morsel> fetchWhole() {
            List<Morsel> morsels = new ArrayList<>();
            try (OpenFile opened = open()) {
                scanOf(opened).read().forEachRemaining(morsels::add);
            }
            return Iterators.draining(morsels);
        }
    }

    /** Throws if the files' types for any column of a scan cannot be united. */
    static void requireUnited(Snapshot snapshot, ScanSpec spec) {
        for (int slot = 0; snapshot.schema() != null && slot < spec.width(); slot++) {
            String conflict = snapshot.schema().conflicts().get(spec.sources().get(slot));
            if (conflict != null) {
                throw new UnsupportedDataException(
                        snapshot.path() + ", column " + spec.columns().get(slot).name(), conflict);
            }
        }
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
            open = null;
        }
    }

    /** A file that the scan does not open. */
    private record Dropped(String file, Skip.Reason reason, Ledger ledger) implements FileScan {
        @Override
        public FilePlan plan() {
            return new FilePlan(file, true, List.of());
        }

        @Override
        public Iterator<Morsel> read(FilePlan plan) {
            logMost(plan);
            return Collections.emptyIterator();
        }

        @Override
        public void logMost(FilePlan plan) {
            ledger.skip(Skip.ofFile(file, reason));
        }
    }
}
