package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Trait;
import dev.pqlab.reader.companion.IndexedTable;
import dev.pqlab.reader.log.PageFate;
import dev.pqlab.reader.log.PageMap;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what one read did with each page of the columns that it needed, and which of its conditions decided that. */
final class PageStrips {
    private static final Set<Skip.Reason> READ_ELSEWHERE = Set.of(Skip.Reason.CUBE, Skip.Reason.OTHER_COPY);

    private final Trace trace;
    private final Engine engine;
    private final PageFates fates;
    private final Map<Scanned, List<PageFates>> plansOfConditions = new HashMap<>();

    /**
     * Something that a read may have scanned.
     *
     * @param spec what the query asked of it, or of the table that it stands in for; null if that is not known
     */
    record Scanned(StoredPages pages, @Nullable ScanSpec spec) {
        List<ScanSpec.Conjunct> filter() {
            return spec == null ? List.of() : spec.filter();
        }

        List<ScanSpec.Conjunct> conditionsOn(Predicate<String> column) {
            return filter().stream()
                    .filter(conjunct -> conjunct.condition().slots().stream()
                            .anyMatch(slot -> column.test(
                                    requireNonNull(spec).columns().get(slot).name())))
                    .toList();
        }
    }

    private PageStrips(Trace trace, Engine engine) {
        this.trace = trace;
        this.engine = engine;
        fates = new PageFates(trace);
    }

    /** The strips are in the order of the candidates that hold them. */
    static List<PageStrip> of(Trace trace, Engine engine, List<Scanned> candidates) {
        PageStrips strips = new PageStrips(trace, engine);
        return trace.columns().keySet().stream()
                .flatMap(
                        column -> strips.holderOf(column, candidates).map(holder -> Map.entry(column, holder)).stream())
                .sorted(Comparator.comparingInt(held -> candidates.indexOf(held.getValue())))
                .map(held -> strips.stripOf(held.getKey(), held.getValue()))
                .toList();
    }

    /** The log names the file of each chunk that was read. A column whose row groups were all skipped has none. */
    private Optional<Scanned> holderOf(String column, List<Scanned> candidates) {
        Stream<String> ofColumn = trace.pages().stream()
                .filter(pages -> pages.column().equals(column))
                .map(PageMap::file);
        Stream<String> ofRowGroups = trace.skips().stream()
                .filter(skip -> !READ_ELSEWHERE.contains(skip.reason())
                        && (skip.column() == null || skip.column().equals(column)))
                .sorted(Comparator.comparing(skip -> skip.column() == null))
                .map(Skip::file);
        return Stream.concat(ofColumn, ofRowGroups)
                .distinct()
                .flatMap(file -> candidates.stream()
                        .filter(each -> each.pages().holds(file)
                                && each.pages().columnFor(column).isPresent()))
                .findFirst();
    }

    private PageStrip stripOf(String logged, Scanned holder) {
        String column = holder.pages().columnFor(logged).orElseThrow();
        List<StoredPages.Page> pages = holder.pages().pagesOf(column);
        Comparator<StoredPages.Page> byFate = Comparator.comparing(page -> fates.of(page, logged));
        return new PageStrip(
                logged,
                holder.pages().placesOf(column),
                StoredPages.cells(pages)
                        .map(cell -> outcomeOf(Collections.max(cell, byFate), logged, column, holder))
                        .toList(),
                pages.size(),
                pages.stream()
                        .filter(page -> fates.of(page, logged).compareTo(PageFate.READ) >= 0)
                        .count());
    }

    private PageStrip.Outcome outcomeOf(StoredPages.Page page, String logged, String column, Scanned holder) {
        PageFate fate = fates.of(page, logged);
        // A file that no skip names was never reached, which only a LIMIT brings about.
        Skip.Reason reason =
                fate == PageFate.SKIPPED ? fates.reasonToSkip(page, logged).orElse(Skip.Reason.LIMIT) : null;
        // An index is asked only about its own column.
        List<ScanSpec.Conjunct> ofIndex = holder.conditionsOn(name -> logged.startsWith(IndexedTable.prefixOf(name)));
        List<ScanSpec.Conjunct> all = ofIndex.isEmpty() ? holder.filter() : ofIndex;
        List<ScanSpec.Conjunct> deciding = reason == null || all.size() < 2
                ? all
                : switch (reason) {
                    case ROW_GROUP_STATISTICS, PAGE_INDEX -> skippingAlone(page, column, holder);
                    case DICTIONARY, BLOOM_FILTER -> onLastProbedColumn(page, holder);
                    default -> all;
                };
        return new PageStrip.Outcome(
                fate,
                reason,
                (deciding.isEmpty() ? all : deciding)
                        .stream().map(ScanSpec.Conjunct::sql).distinct().toList());
    }

    /** Those that would each skip the page as the only condition. None does if the page takes several together. */
    private List<ScanSpec.Conjunct> skippingAlone(StoredPages.Page page, String column, Scanned holder) {
        List<PageFates> plans = plansOfConditions.computeIfAbsent(holder, this::planEachCondition);
        return IntStream.range(0, plans.size())
                .filter(index -> plans.get(index)
                        .reasonToSkip(page, column)
                        .filter(reason -> reason != Skip.Reason.ALL_ROWS_MATCH)
                        .isPresent())
                .mapToObj(holder.filter()::get)
                .toList();
    }

    private List<PageFates> planEachCondition(Scanned holder) {
        ScanSpec spec = requireNonNull(holder.spec());
        if (engine.decoder() != Engine.Decoder.PQLAB || !holder.pages().suits(spec)) {
            return List.of();
        }
        Set<Integer> needed = spec.neededSlots().stream().boxed().collect(Collectors.toSet());
        return spec.filter().stream()
                .map(conjunct -> new PageFates(holder.pages()
                        .plan(new ScanSpec(spec.columns(), spec.sources(), List.of(conjunct), needed), engine)))
                .toList();
    }

    /** Probing ends with the column that rules the row group out. */
    private List<ScanSpec.Conjunct> onLastProbedColumn(StoredPages.Page page, Scanned holder) {
        Optional<String> probed = trace.requests().stream()
                .filter(request -> request.file().equals(page.file()) && !engine.has(Trait.PROBES_EVERY_COLUMN))
                .flatMap(request -> request.parts().stream())
                .filter(part -> part.rowGroup() == page.rowGroup()
                        && (part.purpose() == Purpose.BLOOM || part.purpose() == Purpose.DICTIONARY))
                .reduce((earlier, later) -> later)
                .map(Part::column)
                .flatMap(holder.pages()::columnFor);
        return holder.conditionsOn(name -> probed.equals(Optional.of(name)));
    }
}
