package dev.pqlab.analysis.advise;

import dev.pqlab.analysis.advise.cost.Bill;
import dev.pqlab.analysis.advise.cost.CodedSample;
import dev.pqlab.analysis.advise.cost.Lab;
import dev.pqlab.analysis.advise.cost.Pilot;
import dev.pqlab.analysis.advise.cost.RowGroupThinning;
import dev.pqlab.analysis.advise.cost.TableSample;
import dev.pqlab.analysis.advise.cost.TrialFile;
import dev.pqlab.analysis.advise.search.Candidate;
import dev.pqlab.analysis.advise.search.SqlDialect;
import dev.pqlab.analysis.advise.workload.Workload;
import dev.pqlab.analysis.inspect.ColumnProfile;
import dev.pqlab.analysis.inspect.TableProfile;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Measures layouts on the user's scans and on unseen ones. */
record Trials(Lab lab, Workload own, Workload unseen) {
    /** A prediction that is shown is made from a larger pilot than those of the search. */
    private static final int PREDICTION_EFFORT = 3;

    /** A candidate that has been written, with the bytes that the matching rows alone take in it. */
    record Written(Contender contender, double ownFloor, double unseenFloor) {}

    /** The table as it lies. Of one that was sampled, only some row groups are read or, if it is remote, planned. */
    Contender present(TableSource input, CodedSample sample) {
        TableSample table = sample.table();
        String first = table.schema().column(lab.columns().get(0)).name();
        TableProfile profile = TableProfile.of(lab.tables(), input, first::equals);
        Lab.Depth depth = profile.formats().equals(Set.of("Parquet")) ? Lab.Depth.FETCH : Lab.Depth.MATCH;
        Function<ScanSpec, Bill> bill = spec -> {
            RowGroupThinning thinning = new RowGroupThinning(table.inStretches() ? Scan.Visit.PLAN : Scan.Visit.READ);
            Trace trace = lab.trace(input, spec, depth, table.shrink() > 1 ? thinning : Scan.Admission.ALL);
            double rowGroups = Math.max(count(trace, Counter.ROW_GROUPS_TOTAL), count(trace, Counter.ROW_GROUPS_READ));
            return thinning.whole(trace).plus(new Bill(0, 0, rowGroups * table.leaves()));
        };
        Workload both = Workload.together(List.of(own, unseen));
        // Every scan reads all of a row file.
        List<Bill> bills = profile.files() == 1 && !profile.hasParquet()
                ? Collections.nCopies(both.size(), bill.apply(own.scans().get(0).spec()))
                : lab.forEachScan(both, bill);
        return new Contender(
                nearest(profile, first, sample),
                null,
                profile.bytes(),
                new Contender.Figures(null, bills.subList(0, own.size()), own),
                new Contender.Figures(null, bills.subList(own.size(), bills.size()), unseen));
    }

    private static double count(Trace trace, Counter counter) {
        return Objects.requireNonNullElse(trace.total().get(counter), 0L).doubleValue();
    }

    private static Layout nearest(TableProfile profile, String column, CodedSample sample) {
        Layout layout = Layout.of(FileFormat.PARQUET)
                .withOrder(sample.sortedBy()
                        .<RowOrder>map(axis -> new RowOrder.Sorted(
                                SqlDialect.PQLAB.name(axis.column().name())))
                        .orElse(RowOrder.AS_IS));
        Set<String> codecs = profile.column(column).map(ColumnProfile::codecs).orElse(Set.of());
        layout = Arrays.stream(Codec.values())
                .filter(codec -> codecs.contains(codec.label()))
                .findFirst()
                .map(layout::withCodec)
                .orElse(layout);
        return profile.rowGroups() < 2
                ? layout
                : layout.withRowGroupRows(
                        (int) Math.min(Integer.MAX_VALUE, (profile.rows() - 1) / profile.rowGroups() + 1));
    }

    Written write(Candidate candidate) {
        Workload both = Workload.together(List.of(own, unseen));
        List<Bill> predicted = Stream.of(own, unseen)
                .map(scans -> new Pilot(lab, candidate.arranged(), candidate.layout(), scans, PREDICTION_EFFORT)
                        .predict(candidate.layout(), scans))
                .toList();
        try (TrialFile file = TrialFile.whole(lab, candidate.arranged(), candidate.layout())) {
            List<TrialFile.Drained> scans = file.drain(both);
            List<Bill> bills = scans.stream().map(TrialFile.Drained::bill).toList();
            List<Bill> floors =
                    scans.stream().map(scan -> new Bill(scan.floor(), 0, 0)).toList();
            int split = own.size();
            int end = both.size();
            return new Written(
                    new Contender(
                            candidate.layout(),
                            candidate,
                            file.tableBytes(),
                            new Contender.Figures(predicted.get(0), bills.subList(0, split), own),
                            new Contender.Figures(predicted.get(1), bills.subList(split, end), unseen)),
                    Bill.total(floors.subList(0, split), own).bytes(),
                    Bill.total(floors.subList(split, end), unseen).bytes());
        }
    }
}
