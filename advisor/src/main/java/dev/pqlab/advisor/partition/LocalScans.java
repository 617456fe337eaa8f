package dev.pqlab.advisor.partition;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A workload on a whole table, as scans of a few of its partitions.
 *
 * @param workloads for each stand-in, the scans that it is measured with
 * @param parts for each of the table's scans, what it is made of
 */
public record LocalScans(List<Workload> workloads, List<List<Part>> parts) {

    /** One run of a scan of the table takes so many runs of a scan of one partition. Both go by their places. */
    record Part(int partition, int scan, double runs) {}

    /** A scan of one partition. */
    public record Local(int partition, ScanSpec spec) {}

    /** What one of the table's scans does most often. Empty if it opens no partition. */
    public Optional<Local> mostOf(int scan) {
        return parts.get(scan).stream()
                .max(Comparator.comparingDouble(Part::runs))
                .map(part -> new Local(
                        part.partition(),
                        workloads.get(part.partition()).scans().get(part.scan()).spec()));
    }

    /** The usage of each of the table's scans, from that of each scan of each partition. */
    public List<Usage> usages(List<List<Usage>> local) {
        return parts.stream()
                .map(ofScan -> ofScan.stream()
                        .map(part ->
                                local.get(part.partition()).get(part.scan()).times(part.runs()))
                        .reduce(Usage.NOTHING, Usage::plus))
                .toList();
    }
}
