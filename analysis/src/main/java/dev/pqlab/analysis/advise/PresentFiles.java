package dev.pqlab.analysis.advise;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.advisor.estimate.RowGroupThinning;
import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.advisor.search.SqlDialect;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.profile.ColumnProfile;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.query.ScanRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Measures a table, or one partition, in its present layout. If it was sampled, only some row groups are read. A remote
 * one is only planned.
 */
final class PresentFiles {
    private final TrialSetup setup;
    private final Snapshot files;
    private final TableSample table;
    private final String mostRead;
    private final TableProfile profile;

    PresentFiles(TrialSetup setup, Snapshot files, TableSample table) {
        this.setup = setup.decodingOnce();
        this.files = files;
        this.table = table;
        mostRead = table.schema().column(setup.columns().get(0)).name();
        profile = TableProfile.of(setup.tables(), files, mostRead::equals);
    }

    List<Usage> usages(Workload workload) {
        // Every scan reads all of a row file.
        return profile.files() == 1 && !profile.hasParquet() && workload.size() > 0
                ? Collections.nCopies(
                        workload.size(), usage(workload.scans().get(0).spec()))
                : setup.forEachScan(
                        workload, profile.bytes() / Math.max(profile.files(), profile.rowGroups()), this::usage);
    }

    private Usage usage(ScanSpec spec) {
        ScanRunner.Depth depth = table.inStretches()
                ? ScanRunner.Depth.PLAN
                : profile.isAllParquet() ? ScanRunner.Depth.FETCH : ScanRunner.Depth.MATCH;
        RowGroupThinning thinning = new RowGroupThinning();
        Trace trace = setup.trace(files, spec, depth, table.shrink() > 1 ? thinning::thin : plan -> plan);
        double rowGroups = Math.max(count(trace, Counter.ROW_GROUPS_TOTAL), count(trace, Counter.ROW_GROUPS_READ));
        return thinning.whole(trace).plus(Usage.ofChunks(rowGroups * table.leaves()));
    }

    private static double count(Trace trace, Counter counter) {
        return requireNonNullElse(trace.total().get(counter), 0L).doubleValue();
    }

    /** The nearest that pqlab can write. Row groups that merely end with their files get no size. */
    Layout nearestLayout(CodedSample sample) {
        Layout layout = Layout.of(FileFormat.PARQUET)
                .partitionedBy(setup.base().splitting().partitionBy())
                .withOrder(sample.sortedBy()
                        .<RowOrder>map(axis -> new RowOrder.Sorted(
                                axis.path().stream().map(SqlDialect.PQLAB::name).collect(Collectors.joining("."))))
                        .orElse(RowOrder.AS_IS));
        Set<String> codecs = profile.column(mostRead).map(ColumnProfile::codecs).orElse(Set.of());
        layout = Arrays.stream(Codec.values())
                .filter(codec -> codecs.contains(codec.label()))
                .findFirst()
                .map(layout::withCodec)
                .orElse(layout);
        return profile.rowGroups() <= profile.files()
                ? layout
                : layout.withRowGroupRows(
                        (int) Math.min(Integer.MAX_VALUE, (profile.rows() - 1) / profile.rowGroups() + 1));
    }
}
