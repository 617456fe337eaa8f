package dev.pqlab.reader.table;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Substitution;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Wording;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Pushdown;
import dev.pqlab.reader.PushedFilter;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.LogEntry;
import dev.pqlab.reader.snapshot.TableSchema;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges the files of a table for one scan, without opening them. One thread's own. */
public final class FileFilter {
    /** A bucket is worked out for no more values of one test. */
    private static final int MOST_BUCKETED = 10_000;

    private final ScanSpec spec;
    private final Engine engine;
    private @Nullable Condition pushed;

    /** The engine is as it reads the table's format. */
    public FileFilter(ScanSpec spec, Engine engine) {
        this.spec = spec;
        this.engine = engine;
    }

    /** A log has ranges for types whose statistics in Parquet an engine does not use. */
    private Condition pushed() {
        if (pushed == null) {
            Engine ofLog = engine.with(engine.pushdown().onAllTypes(), engine.fetching());
            pushed = new PushedFilter(ofLog, Pushdown.Level.STATISTICS, spec.columns()::get).ofAll(spec.conditions());
        }
        return pushed;
    }

    /** Why the engine does not open a file; empty if it does. */
    Optional<Skip.Reason> reasonToSkip(TableSchema table, DataFile file) {
        LogEntry entry = file.contents().entry();
        if (entry != null) {
            return reasonToSkip(entry);
        }
        return engine.uses(Technique.PARTITIONS) && excludesByPath(spec, table, file)
                ? Optional.of(Skip.Reason.PARTITION)
                : Optional.empty();
    }

    /** The same for a file that a log lists. */
    public Optional<Skip.Reason> reasonToSkip(LogEntry entry) {
        if (!engine.uses(Technique.PARTITIONS) || spec.filter().isEmpty()) {
            return Optional.empty();
        }
        Map<Integer, Expression> constants = new HashMap<>();
        spec.filterSlots().stream()
                .forEach(slot -> entry.constant(nameOf(slot)).ifPresent(value -> constants.put(slot, value)));
        if (excludes(spec.condition(), constants, slot -> Zone.UNKNOWN)) {
            return Optional.of(Skip.Reason.PARTITION);
        }
        Condition left = inOwnBuckets(pushed(), entry);
        if (excludes(left, constants, slot -> entry.partitionRange(nameOf(slot)))) {
            return Optional.of(Skip.Reason.PARTITION);
        }
        return engine.uses(Technique.ROW_GROUP_STATISTICS)
                        && excludes(left, constants, slot -> entry.range(nameOf(slot)))
                ? Optional.of(Skip.Reason.FILE_STATISTICS)
                : Optional.empty();
    }

    private String nameOf(int slot) {
        return spec.columns().get(slot).name();
    }

    private boolean excludes(Condition condition, Map<Integer, Expression> constants, Zones zones) {
        return Substitution.of(condition, constants)
                        .judge(slot -> spec.isRowNumber(slot) ? Zone.UNKNOWN : zones.of(slot))
                == Verdict.NO_ROWS;
    }

    /** Without the lookups of values that all belong to other buckets. */
    private Condition inOwnBuckets(Condition condition, LogEntry entry) {
        if (condition instanceof Junction junction) {
            return new Junction(
                    junction.all(),
                    junction.inputs().stream()
                            .map(part -> inOwnBuckets(part, entry))
                            .toList());
        }
        boolean elsewhere = condition instanceof InSet test
                && test.operand() instanceof ColumnRef column
                && !spec.isRowNumber(column.slot())
                && !test.set().hasNull()
                && test.set()
                        .points(test.wording() == Wording.RANGE ? 1 : Math.min(MOST_BUCKETED, test.listed()))
                        .filter(values -> values.size() <= MOST_BUCKETED)
                        .filter(values ->
                                values.stream().noneMatch(value -> entry.mayHold(nameOf(column.slot()), value)))
                        .isPresent();
        return elsewhere ? Junction.FALSE : condition;
    }

    /** Whether the values in a file's path, and the columns that it lacks, prove that none of its rows match. */
    static boolean excludesByPath(ScanSpec spec, TableSchema table, DataFile file) {
        Schema own = file.contents().columns();
        Map<Integer, Expression> constants = new HashMap<>();
        spec.filterSlots().stream().forEach(slot -> {
            int source = spec.sources().get(slot);
            if (own == null
                    ? file.partitionNames().stream()
                            .anyMatch(spec.columns().get(slot).name()::equalsIgnoreCase)
                    : table.placeIn(own, source).isEmpty()) {
                constants.put(
                        slot,
                        MemberSlots.valueInPath(
                                spec.columns().get(slot),
                                source < table.schema().size(),
                                file));
            }
        });
        return !constants.isEmpty()
                && Substitution.of(spec.condition(), constants).judge(slot -> Zone.UNKNOWN) == Verdict.NO_ROWS;
    }
}
