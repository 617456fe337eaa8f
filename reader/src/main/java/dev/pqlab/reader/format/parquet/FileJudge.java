package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.reader.Pushdown;
import dev.pqlab.reader.PushedFilter;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.Trait;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.plan.FilePlan;
import dev.pqlab.reader.plan.Planner;
import dev.pqlab.reader.plan.RowGroupPlan;
import dev.pqlab.reader.plan.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Judges the row groups of a file by its footer alone. */
record FileJudge(ParquetScan file, Footer footer) {

    FilePlan plan() {
        int[] judged = file.scan().uses(Technique.ROW_GROUP_STATISTICS)
                ? file.flat(file.planner().judgedSlots(file.scan().spec().conditions()))
                : new int[0];
        Optional<List<Condition>> open = openInFile();
        Set<Integer> consulted = new HashSet<>();
        List<RowGroupPlan> rowGroups = new ArrayList<>();
        for (int index = 0; index < footer.rowGroups(); index++) {
            rowGroups.add(judge(index, open, judged, consulted));
        }
        return new FilePlan(file.input().name(), false, rowGroups);
    }

    /** The conditions that are left to judge row groups by; empty if the file as a whole holds no match. */
    private Optional<List<Condition>> openInFile() {
        List<Condition> conditions = file.scan().spec().conditions();
        if (!file.scan().engine().has(Trait.JUDGES_WHOLE_FILE)) {
            return Optional.of(conditions);
        }
        Map<Integer, Zone> known = new HashMap<>();
        Zones zones = slot -> known.computeIfAbsent(
                slot,
                unused -> IntStream.range(0, footer.rowGroups())
                        .mapToObj(group -> zoneOf(group, slot))
                        .reduce(Zone::union)
                        .orElse(Zone.UNKNOWN));
        PushedFilter filter = file.pushedAt(Pushdown.Level.STATISTICS);
        // It follows min and max through more functions than it pushes down, but not through those of dates.
        Function<Condition, Verdict> verdict = condition -> filter.understands(condition)
                        || condition.slots().stream()
                                .noneMatch(slot -> file.scan()
                                        .spec()
                                        .columns()
                                        .get(slot)
                                        .type()
                                        .isDated())
                ? condition.judge(zones)
                : Verdict.MAYBE;
        return conditions.stream().map(verdict).anyMatch(Verdict.NO_ROWS::equals)
                ? Optional.empty()
                : Optional.of(conditions.stream()
                        .filter(condition -> verdict.apply(condition) != Verdict.ALL_ROWS)
                        .toList());
    }

    Zone zoneOf(int rowGroup, int slot) {
        return file.scan().spec().isRowNumber(slot) || file.source(slot).isNested()
                ? Zone.UNKNOWN
                : statisticsOf(rowGroup, slot).orElse(Zone.UNKNOWN);
    }

    private Optional<Zone> statisticsOf(int rowGroup, int slot) {
        ChunkMetadata chunk = file.metadata(rowGroup, file.leafOf(slot));
        return ChunkZones.ofChunk(chunk)
                .map(zone -> file.scan().engine().has(Trait.TRUSTS_NULL_COUNTS) && ChunkZones.countsNoNull(chunk)
                        ? zone.withoutNulls()
                        : zone);
    }

    private RowGroupPlan judge(
            int rowGroup, Optional<List<Condition>> conditions, int[] slots, Set<Integer> consulted) {
        Segment all = new Segment(footer.firstRow(rowGroup), footer.endRow(rowGroup), conditions.orElse(List.of()));
        if (all.rows() == 0 || file.planner().judge(all, Planner.Summaries.NONE).isEmpty()) {
            return new RowGroupPlan(
                    rowGroup, all.rows() == 0 ? null : Skip.Reason.ROW_POSITION, all, Map.of(), Set.of());
        }
        Map<Integer, Zone> zones = new HashMap<>();
        for (int slot : slots) {
            statisticsOf(rowGroup, slot).ifPresent(zone -> zones.put(slot, zone));
        }
        Set<Integer> first = new HashSet<>(zones.keySet());
        first.removeAll(consulted);
        consulted.addAll(first);
        Optional<Segment> open = conditions.flatMap(unused ->
                file.planner().judge(all, (slot, row) -> zones.getOrDefault(slot, Zone.UNKNOWN)));
        return new RowGroupPlan(
                rowGroup, open.isEmpty() ? Skip.Reason.ROW_GROUP_STATISTICS : null, open.orElse(all), zones, first);
    }
}
