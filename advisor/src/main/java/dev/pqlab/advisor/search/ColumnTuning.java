package dev.pqlab.advisor.search;

import dev.pqlab.advisor.estimate.Arrangement;
import dev.pqlab.advisor.estimate.Pilot;
import dev.pqlab.advisor.estimate.TrialFile;
import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.workload.SetKind;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.ValueEncoding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the encodings and bloom filters of a candidate's columns, by piloting the same row groups in each way. */
final class ColumnTuning {
    /** A setting is worth a line in the layout if it brings the cost below this share of what it was. */
    private static final double SETTING_MUST_BEAT = 0.98;

    private static final int MOST_BLOOM_FILTERS = 3;

    private final TrialSetup setup;
    private final Workload workload;
    private final Schema schema;
    private final Pilot pilot;

    private record Piloted(Layout layout, double cost, Map<String, Double> columns) {}

    private ColumnTuning(TrialSetup setup, Workload workload, Layout layout, Arrangement arranged) {
        this.setup = setup;
        this.workload = workload;
        schema = arranged.sample().table().schema();
        pilot = new Pilot(setup, arranged, layout, workload, 1);
    }

    static Candidate tuned(
            TrialSetup setup, Workload workload, Layout layout, Arrangement arranged, @Nullable SqlOrder sqlOrder) {
        ColumnTuning tuning = new ColumnTuning(setup, workload, layout, arranged);
        Piloted best = tuning.withBloomFilters(tuning.withEncodings(tuning.pilot(layout)));
        return new Candidate(best.layout(), arranged, sqlOrder, best.cost());
    }

    private Piloted pilot(Layout layout) {
        try (TrialFile file = pilot.write(layout)) {
            List<TrialFile.Itemized> usages = file.scan(workload);
            Map<String, Double> columns = new HashMap<>();
            for (int index = 0; index < usages.size(); index++) {
                double weight = workload.scans().get(index).weight();
                usages.get(index)
                        .columns()
                        .forEach((name, usage) ->
                                columns.merge(name, weight * setup.pricing().of(usage), Double::sum));
            }
            return new Piloted(
                    layout,
                    setup.pricing()
                            .of(workload.total(usages.stream()
                                    .map(TrialFile.Itemized::total)
                                    .toList())),
                    columns);
        }
    }

    /** For floats, {@code auto} could choose byte stream split. */
    private boolean allows(Column column, ValueEncoding encoding) {
        return column.type().shape() == null
                && !(encoding == ValueEncoding.AUTO
                        && column.type().kind() == ColumnType.Kind.FLOAT
                        && setup.engine().cannotRead().contains(Engine.Unreadable.BYTE_STREAM_SPLIT))
                && TableWriter.allows(column, ColumnSettings.encodedAs(encoding));
    }

    /** A dictionary also lets some readers skip, which no column's own bytes show, so the whole is piloted again. */
    private Piloted withEncodings(Piloted usual) {
        Map<String, Double> least = new HashMap<>(usual.columns());
        Layout mixed = usual.layout();
        List<Piloted> tried = new ArrayList<>(List.of(usual));
        for (ValueEncoding encoding : List.of(ValueEncoding.DELTA, ValueEncoding.PLAIN, ValueEncoding.AUTO)) {
            List<String> names = setup.columns().stream()
                    .map(schema::column)
                    .filter(column -> allows(column, encoding))
                    .map(Column::name)
                    .toList();
            Layout uniform = usual.layout();
            for (String name : names) {
                uniform = uniform.withColumn(name, ColumnSettings.encodedAs(encoding));
            }
            Piloted result = pilot(uniform);
            tried.add(result);
            for (String name : names) {
                double cost = result.columns().getOrDefault(name, 0.0);
                if (cost < SETTING_MUST_BEAT * least.getOrDefault(name, 0.0)) {
                    least.put(name, cost);
                    mixed = mixed.withColumn(name, ColumnSettings.encodedAs(encoding));
                }
            }
        }
        tried.add(1, pilot(mixed));
        Piloted best = tried.stream()
                .reduce((kept, next) -> next.cost() < SETTING_MUST_BEAT * kept.cost() ? next : kept)
                .orElseThrow();
        return setup.engine().uses(Technique.DICTIONARY_FILTER) ? withDictionaries(best) : best;
    }

    /** Gives back their dictionaries to the columns that are searched for single values, where that skips more. */
    private Piloted withDictionaries(Piloted start) {
        Piloted best = start;
        for (Column column : lookedUp().toList()) {
            Map<String, ColumnSettings> others = new HashMap<>(best.layout().columns());
            if (others.remove(column.name()) != null) {
                Piloted result = pilot(best.layout().withColumns(others));
                best = result.cost() < best.cost() ? result : best;
            }
        }
        return best;
    }

    private Stream<Column> lookedUp() {
        return workload.slotsByWeight(ScanSpec::filterSlots).stream()
                .filter(slot -> slot < schema.size()
                        && workload.setsOn(slot).anyMatch(set -> SetKind.of(set) == SetKind.POINTS))
                .map(schema::column)
                .limit(MOST_BLOOM_FILTERS);
    }

    private Piloted withBloomFilters(Piloted start) {
        Piloted best = start;
        for (Column column : lookedUp().toList()) {
            if (setup.engine().uses(Technique.BLOOM_FILTER) && TableWriter.allows(column, ColumnSettings.BLOOM)) {
                Piloted result = pilot(best.layout().withColumn(column.name(), ColumnSettings.BLOOM));
                best = result.cost() < SETTING_MUST_BEAT * best.cost() ? result : best;
            }
        }
        return best;
    }
}
