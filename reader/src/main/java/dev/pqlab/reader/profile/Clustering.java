package dev.pqlab.reader.profile;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How well a column's ranges keep apart.
 *
 * @param overlap the share of all pairs of ranges that overlap: about the share that a search for one value must read
 * @param sorted whether each range starts where the last ended or beyond, in either direction
 */
public record Clustering(double overlap, boolean sorted, boolean constant) {
    private static final double CLUSTERED_BELOW = 0.25;
    private static final double SCATTERED_FROM = 0.75;

    /** Empty for fewer than two ranges, which show nothing. The zones all have bounds, and are in the table's order. */
    static Optional<Clustering> of(List<Zone> zones) {
        int count = zones.size();
        if (count < 2) {
            return Optional.empty();
        }
        List<Value> mins =
                zones.stream().map(zone -> requireNonNull(zone.min())).toList();
        List<Value> maxes =
                zones.stream().map(zone -> requireNonNull(zone.max())).toList();
        boolean ascending =
                IntStream.range(1, count).allMatch(zone -> maxes.get(zone - 1).compareTo(mins.get(zone)) <= 0);
        boolean descending =
                IntStream.range(1, count).allMatch(zone -> maxes.get(zone).compareTo(mins.get(zone - 1)) <= 0);
        List<Value> ends = maxes.stream().sorted().toList();
        long apart = 0;
        int ended = 0;
        for (Value start : mins.stream().sorted().toList()) {
            while (ended < count && ends.get(ended).compareTo(start) < 0) {
                ended++;
            }
            apart += ended;
        }
        return Optional.of(new Clustering(
                1 - apart / (count * (count - 1.0) / 2), ascending || descending, ascending && descending));
    }

    public boolean isClustered() {
        return sorted || overlap < CLUSTERED_BELOW;
    }

    /** A constant column counts, since its ranges all overlap. */
    boolean isScattered() {
        return overlap >= SCATTERED_FROM;
    }

    public String label() {
        return sorted
                ? constant ? "constant" : "sorted"
                : isClustered() ? "clustered" : isScattered() ? "scattered" : "partly";
    }
}
