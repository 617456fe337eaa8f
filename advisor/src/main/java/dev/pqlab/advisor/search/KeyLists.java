package dev.pqlab.advisor.search;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.work.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Searches lists of keys by putting one more key into the best lists so far, for as long as that pays. */
final class KeyLists {
    /** Each further key must bring the cost below this share of what it was. */
    private static final double FURTHER_KEY_MUST_BEAT = 0.985;

    private final Function<List<OrderTerm>, Double> cost;
    private final Workers workers;
    private final Map<List<OrderTerm>, Double> costs = new LinkedHashMap<>();

    KeyLists(Function<List<OrderTerm>, Double> cost, Workers workers) {
        this.cost = cost;
        this.workers = workers;
    }

    /** Every list made by putting a term into another anywhere before its own column. */
    static Stream<List<OrderTerm>> insertions(List<OrderTerm> keys, List<OrderTerm> terms) {
        return terms.stream().filter(term -> !keys.contains(term)).flatMap(term -> {
            int last = (int) keys.stream()
                    .takeWhile(key -> !(key.plain() && key.slot() == term.slot()))
                    .count();
            return IntStream.rangeClosed(0, last)
                    .filter(place -> term.plain()
                            ? keys.stream().skip(place).noneMatch(key -> key.slot() == term.slot())
                            : place < keys.size())
                    .mapToObj(place -> {
                        List<OrderTerm> longer = new ArrayList<>(keys);
                        longer.add(place, term);
                        return List.copyOf(longer);
                    });
        });
    }

    /** Follows so many lists at a time, for at most so many rounds. */
    void search(
            List<List<OrderTerm>> starts,
            Function<List<OrderTerm>, Stream<List<OrderTerm>>> longer,
            int breadth,
            int rounds) {
        List<List<OrderTerm>> followed = starts;
        weigh(starts);
        for (int round = 0; round < rounds && !followed.isEmpty(); round++) {
            weigh(followed.stream().flatMap(longer).toList());
            followed = followed.stream()
                    .flatMap(keys -> longer.apply(keys)
                            .filter(next -> keys.isEmpty() || costOf(next) < FURTHER_KEY_MUST_BEAT * costOf(keys)))
                    .distinct()
                    .sorted(Comparator.comparingDouble(this::costOf))
                    .limit(breadth)
                    .toList();
        }
    }

    private void weigh(List<List<OrderTerm>> lists) {
        List<List<OrderTerm>> unknown = lists.stream()
                .distinct()
                .filter(keys -> !costs.containsKey(keys))
                .toList();
        Iterator<Double> results = workers.map(unknown.iterator(), 2 * workers.threads(), cost);
        unknown.forEach(keys -> costs.put(keys, results.next()));
    }

    double costOf(List<OrderTerm> keys) {
        return requireNonNull(costs.get(keys));
    }

    /** Every list that was tried, the best first. A key must pay for its place. */
    Stream<List<OrderTerm>> ranked() {
        return costs.keySet().stream()
                .sorted(Comparator.comparingDouble(
                        keys -> costOf(keys) / Math.pow(FURTHER_KEY_MUST_BEAT, keys.size())));
    }
}
