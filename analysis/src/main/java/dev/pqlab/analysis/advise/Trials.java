package dev.pqlab.analysis.advise;

import dev.pqlab.advisor.estimate.Arrangement;
import dev.pqlab.advisor.estimate.Pilot;
import dev.pqlab.advisor.estimate.TrialFile;
import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.partition.LocalScans;
import dev.pqlab.advisor.partition.StandIns;
import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.advisor.search.Candidate;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Measures layouts on the user's scans and on unseen ones. Of a partitioned table, the user's are measured on all the sampled
 * partitions, and the unseen ones on the partition that the search did not see.
 *
 * @param samples one for each stand-in
 */
record Trials(TrialSetup setup, StandIns standIns, List<CodedSample> samples, Scans own, Scans unseen) {
    /** A prediction that is shown is made from a larger pilot than those of the search. */
    private static final int PREDICTION_EFFORT = 3;

    /** Some scans of the table, what they are measured by, and what they are predicted by. */
    record Scans(Workload ofTable, LocalScans local, Workload ofTypical) {
        MeasuredLayout.Figures figures(@Nullable Usage predicted, List<List<Usage>> measured) {
            return new MeasuredLayout.Figures(predicted, local.usages(measured), ofTable);
        }
    }

    /** A candidate that has been written, with the bytes that the matching rows alone take in it, and some reads by their scans' places. */
    record Written(MeasuredLayout measured, double ownFloor, double unseenFloor, Map<Integer, Trace> pictures) {}

    /** The table as it lies. */
    MeasuredLayout present() {
        List<PresentFiles> files = standIns.all().stream()
                .map(each -> new PresentFiles(setup, each.partition().files(), each.table()))
                .toList();
        Function<Scans, MeasuredLayout.Figures> figures = scans -> scans.figures(
                null,
                eachSample(index ->
                        files.get(index).usages(scans.local().workloads().get(index))));
        return new MeasuredLayout(
                files.get(0).nearestLayout(samples.get(0)),
                null,
                standIns.partitions().table().bytes(),
                figures.apply(own),
                figures.apply(unseen));
    }

    private <T> List<T> eachSample(IntFunction<T> work) {
        return IntStream.range(0, samples.size()).mapToObj(work).toList();
    }

    private TrialFile fileOf(int sample, Layout layout, @Nullable Arrangement ofTypical) {
        return TrialFile.whole(
                setup,
                sample == 0 && ofTypical != null ? ofTypical : setup.arrange(samples.get(sample), layout.order()),
                layout);
    }

    /** What some scans take together on a layout. An arrangement of the typical partition in its order may be given. */
    Usage usage(Scans scans, Layout layout, @Nullable Arrangement ofTypical) {
        return scans.figures(null, eachSample(index -> {
                    Workload local = scans.local().workloads().get(index);
                    if (local.size() == 0) {
                        return List.of();
                    }
                    try (TrialFile file = fileOf(index, layout, ofTypical)) {
                        return file.usages(local);
                    }
                }))
                .measured();
    }

    Trials with(TrialSetup other) {
        return new Trials(other, standIns, samples, own, unseen);
    }

    /** With what pilots predict for it. */
    Written write(Candidate candidate, List<PicturedScan.Choice> pictured) {
        return write(
                candidate,
                pictured,
                scans -> new Pilot(
                                setup, candidate.arranged(), candidate.layout(), scans.ofTypical(), PREDICTION_EFFORT)
                        .predict(candidate.layout(), scans.ofTypical()));
    }

    /** Without predictions. */
    MeasuredLayout measure(Candidate candidate) {
        return write(candidate, List.of(), scans -> null).measured();
    }

    private Written write(
            Candidate candidate, List<PicturedScan.Choice> pictured, Function<Scans, @Nullable Usage> predicted) {
        Layout layout = candidate.layout();
        List<List<TrialFile.Drained>> ofOwn = new ArrayList<>();
        List<List<TrialFile.Drained>> ofUnseen = new ArrayList<>();
        Map<Integer, Trace> pictures = new HashMap<>();
        double[] shares = standIns.shares();
        double bytes = 0;
        for (int index = 0; index < samples.size(); index++) {
            try (TrialFile file = fileOf(index, layout, candidate.arranged())) {
                ofOwn.add(file.drain(own.local().workloads().get(index)));
                ofUnseen.add(file.drain(unseen.local().workloads().get(index)));
                bytes += shares[index] * (double) file.tableBytes();
                for (PicturedScan.Choice choice : pictured) {
                    if (choice.local().partition() == index) {
                        pictures.put(choice.scan(), file.traceOf(choice.local().spec()));
                    }
                }
            }
        }
        Function<TrialFile.Drained, Usage> floor = scan -> Usage.of(scan.floor(), 0);
        return new Written(
                new MeasuredLayout(
                        layout,
                        candidate,
                        Math.round(bytes),
                        own.figures(predicted.apply(own), mapped(ofOwn, TrialFile.Drained::usage)),
                        unseen.figures(predicted.apply(unseen), mapped(ofUnseen, TrialFile.Drained::usage))),
                own.figures(null, mapped(ofOwn, floor)).measured().bytes(),
                unseen.figures(null, mapped(ofUnseen, floor)).measured().bytes(),
                pictures);
    }

    private static List<List<Usage>> mapped(
            List<List<TrialFile.Drained>> scans, Function<TrialFile.Drained, Usage> usage) {
        return scans.stream()
                .map(ofSample -> ofSample.stream().map(usage).toList())
                .toList();
    }
}
