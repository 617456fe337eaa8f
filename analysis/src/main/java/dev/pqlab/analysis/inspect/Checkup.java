package dev.pqlab.analysis.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.advisor.recipe.KnownEngine;
import dev.pqlab.analysis.config.Readers;
import dev.pqlab.core.error.PqlabException;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.cost.PriceList;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.OpenFile;
import dev.pqlab.reader.table.TableOpener;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with how a table is stored, whatever its queries.
 *
 * @param findings the costliest first
 * @param preventions for some of their problems, how the table's writer can avoid them
 * @param command cures every finding that a rewrite can; empty if there is none
 * @param rankedFor the engine by whose time the findings are ranked
 * @param notSampled why a sample was needed but could not be read; otherwise null
 */
public record Checkup(
        TableProfile table,
        List<Finding> findings,
        Map<Problem, String> preventions,
        List<String> command,
        String rankedFor,
        @Nullable String notSampled) {
    /** No layout can save much of a table below this size. */
    private static final long FEWEST_BYTES = 1_000_000;

    /** The reader is null if none was named. */
    public static Checkup of(
            TableOpener tables, Snapshot snapshot, @Nullable Engine named, PriceList prices, Set<Problem> ignored) {
        TableProfile table = TableProfile.of(tables, snapshot, column -> true);
        if (table.liveRows() == 0) {
            return new Checkup(table, List.of(), Map.of(), List.of(), "", null);
        }
        Engine reader = named == null ? null : named.on(snapshot.format());
        Symptoms symptoms = new Symptoms(snapshot, table, writerOf(tables, snapshot));
        Cure cure = new Cure(symptoms, reader == null || reader.uses(Technique.PAGE_INDEX));
        Sampling sample = new Sampling(() -> CuredSample.of(tables, symptoms, cure.ofSample()));
        // Most tables are read by the engine that wrote them.
        Engine timed = reader != null && reader.cpu() != null
                ? reader
                : Readers.engineOf(requireNonNullElse(symptoms.writer(), KnownEngine.SPARK));

        ColumnChecks columns = new ColumnChecks(symptoms, cure, sample, reader);
        Stream<Finding> costly = isTiny(table)
                ? Stream.of()
                : Stream.of(new SizeChecks(symptoms, cure, sample, timed).findings(), columns.findings())
                        .flatMap(List::stream);
        List<Finding> findings = Stream.concat(
                        columns.unreadable().stream(),
                        costly.sorted(Comparator.comparingDouble(
                                found -> -prices.of(found.waste(), timed.cpu()).seconds())))
                .filter(found -> !ignored.contains(found.problem()))
                .map(found -> cure.covers(found.problem()) ? found : found.leftToWriter())
                .toList();
        Map<Problem, String> preventions = new EnumMap<>(Problem.class);
        for (Finding found : findings) {
            long rows =
                    found.problem() == Problem.SKEWED_PARTITIONS ? requireNonNull(cure.fileRows()) : cure.groupRows();
            found.problem()
                    .prevention(symptoms.writer(), snapshot.format(), rows)
                    .ifPresent(words -> preventions.put(found.problem(), words));
        }
        Set<Problem> cured = findings.stream()
                .filter(Finding::curedByRewrite)
                .map(Finding::problem)
                .collect(Collectors.toSet());
        return new Checkup(table, findings, preventions, cure.command(cured), timed.title(), sample.failure);
    }

    /** Whether it is too small to judge. Many files cost time even if they hold next to nothing. */
    public static boolean isTiny(TableProfile table) {
        return table.bytes() < FEWEST_BYTES && table.files() < Symptoms.FEWEST_SMALL_PARTITIONS;
    }

    /** By its last file, which is usually the newest. Null if that is no engine that pqlab knows. */
    private static @Nullable KnownEngine writerOf(TableOpener tables, Snapshot snapshot) {
        if (snapshot.isCsv()) {
            return null;
        }
        try (OpenFile last =
                tables.openFile(snapshot, snapshot.files().get(snapshot.files().size() - 1))) {
            return Stream.of(KnownEngine.values())
                    .filter(engine -> engine.wrote(last))
                    .findFirst()
                    .orElse(null);
        }
    }

    /** Takes the sample when it is first needed. A table whose data cannot be read still gets what its footers show. */
    private static final class Sampling implements Supplier<Optional<CuredSample>> {
        private final Supplier<CuredSample> take;
        private @Nullable CuredSample taken;
        private @Nullable String failure;

        Sampling(Supplier<CuredSample> take) {
            this.take = take;
        }

        @Override
        public Optional<CuredSample> get() {
            if (taken == null && failure == null) {
                try {
                    taken = take.get();
                } catch (PqlabException unreadable) {
                    failure = String.valueOf(unreadable.getMessage());
                }
            }
            return Optional.ofNullable(taken).filter(sample -> sample.written().rows() > 0);
        }
    }
}
