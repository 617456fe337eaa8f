package dev.pqlab.reader.scan;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One scan of a table.
 *
 * @param rowsWanted how many more matching rows the caller will take before it stops; null if it takes them all
 */
public record Scan(
        ScanSpec spec,
        ReaderProfile reader,
        Workers workers,
        @Nullable LongSupplier rowsWanted,
        Ledger ledger,
        Admission admission) {
    /**
     * What becomes of a row group that statistics keep. A scan that does not read them all is good only for its costs.
     */
    public enum Visit {
        READ,
        /** Its indexes are read, and all that a read could then fetch is logged but not fetched. */
        PLAN,
        SKIP,
        /** Another scan reads it, and the caller adds that one's work to its section of the ledger. */
        ELSEWHERE
    }

    /** Asked of each row group that statistics keep, in order. */
    @FunctionalInterface
    public interface Admission {
        Admission ALL = (file, rowGroup, section) -> Visit.READ;

        Visit visit(String file, int rowGroup, Ledger section);
    }

    public Scan(
            ScanSpec spec, ReaderProfile reader, Workers workers, @Nullable LongSupplier rowsWanted, Ledger ledger) {
        this(spec, reader, workers, rowsWanted, ledger, Admission.ALL);
    }

    /** The same scan, asking for something else. */
    public Scan of(ScanSpec other) {
        return new Scan(other, reader, workers, rowsWanted, ledger, admission);
    }

    public boolean uses(Technique technique) {
        return reader.uses(technique);
    }

    /** Whether the caller may stop before the end, so that nothing may be read ahead of it. */
    public boolean stopsEarly() {
        return rowsWanted != null;
    }

    public long rowsStillWanted() {
        return rowsWanted == null ? Long.MAX_VALUE : rowsWanted.getAsLong();
    }

    /** How many pieces of work to keep under way. */
    public int window() {
        return stopsEarly() ? 1 : 2 * workers.threads() + 1;
    }

    /** Hands a morsel's matches to a consumer until no more are wanted, and counts them. */
    public void read(Morsel morsel, Consumer<Batch> consumer) {
        long wanted = rowsStillWanted();
        AtomicLong matched = new AtomicLong();
        morsel.read(batch -> {
            consumer.accept(batch);
            return matched.addAndGet(batch.size()) < wanted;
        });
        ledger.add(null, Counter.ROWS_MATCHED, Math.min(wanted, matched.get()));
    }

    /** Scans a table only for what the ledger then shows. */
    public void drain(Table table) {
        workers.map(table.scan(this), window(), morsel -> {
                    read(morsel, batch -> {});
                    return morsel;
                })
                .forEachRemaining(done -> {});
    }
}
