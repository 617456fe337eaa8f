package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.log.Counter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleBiFunction;

/** The bytes that a whole workload fetches: a chart for each reader, with a bar for each layout. All share one scale. */
final class WorkloadCharts {
    private WorkloadCharts() {}

    static Block of(Findings findings) {
        Set<String> layouts = findings.experiment().layouts().keySet();
        List<String> readers = findings.experiment().readers().stream()
                .map(ReaderProfile::name)
                .toList();
        ToDoubleBiFunction<String, String> bytes =
                (layout, reader) -> requireNonNull(findings.workload(layout, reader, Counter.BYTES_FETCHED))
                        .doubleValue();
        double most = Collections.max(readers.stream()
                .flatMap(reader -> layouts.stream().map(layout -> bytes.applyAsDouble(layout, reader)))
                .toList());
        List<Block.Chart> charts = new ArrayList<>();
        for (String reader : readers) {
            double least = Collections.min(layouts.stream()
                    .map(layout -> bytes.applyAsDouble(layout, reader))
                    .toList());
            charts.add(new Block.Chart(
                    "Bytes fetched by reader " + reader,
                    layouts.stream()
                            .map(layout -> new Block.ChartBar(
                                    layout,
                                    bytes.applyAsDouble(layout, reader),
                                    most,
                                    findings.workload(layout, reader, Counter.REQUESTS),
                                    bytes.applyAsDouble(layout, reader) == least && layouts.size() > 1))
                            .toList()));
        }
        return new Block.Charts(charts);
    }
}
