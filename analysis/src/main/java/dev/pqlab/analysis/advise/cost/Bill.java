package dev.pqlab.analysis.advise.cost;

import dev.pqlab.analysis.advise.workload.Workload;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What some reads did.
 *
 * @param chunks the column chunks that the footers they opened describe
 */
public record Bill(double bytes, double requests, double chunks) {
    static final Bill NOTHING = new Bill(0, 0, 0);

    public Bill plus(Bill other) {
        return new Bill(bytes + other.bytes, requests + other.requests, chunks + other.chunks);
    }

    public Bill times(double factor) {
        return new Bill(bytes * factor, requests * factor, chunks * factor);
    }

    public Bill meanWith(Bill other) {
        return plus(other).times(0.5);
    }

    /** The bills of a workload's scans together, each by its weight. */
    public static Bill total(List<Bill> bills, Workload workload) {
        return IntStream.range(0, bills.size())
                .mapToObj(index ->
                        bills.get(index).times(workload.scans().get(index).weight()))
                .reduce(NOTHING, Bill::plus);
    }
}
