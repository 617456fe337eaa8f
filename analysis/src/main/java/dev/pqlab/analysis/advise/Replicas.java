package dev.pqlab.analysis.advise;

import dev.pqlab.analysis.advise.cost.Bill;
import dev.pqlab.analysis.advise.cost.Pricing;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Copies of a table in different layouts, of which each scan reads its cheapest.
 *
 * @param recipes for each copy; none for the present layout
 * @param routes for each of the user's scans, its copy
 */
public record Replicas(
        List<Contender> copies, List<List<Recipe>> recipes, List<Integer> routes, Bill own, Bill unseen) {
    /** Each further copy must save this share. */
    private static final double WORTHWHILE = 0.97;

    /** The best choice of at most so many from a pool. */
    static Replicas choose(List<Contender> pool, int most, Trials trials, Function<Contender, List<Recipe>> recipes) {
        Pricing pricing = trials.lab().pricing();
        BiFunction<List<Contender>, Boolean, Bill> bill = (copies, own) -> {
            Function<Contender, Contender.Figures> figures = own ? Contender::own : Contender::unseen;
            List<Integer> routes = routes(copies.stream().map(figures).toList(), pricing);
            return Bill.total(
                    IntStream.range(0, routes.size())
                            .mapToObj(scan -> figures.apply(copies.get(routes.get(scan)))
                                    .scans()
                                    .get(scan))
                            .toList(),
                    own ? trials.own() : trials.unseen());
        };
        List<Contender> best = IntStream.range(1, 1 << pool.size())
                .filter(chosen -> Integer.bitCount(chosen) <= most)
                .mapToObj(chosen -> IntStream.range(0, pool.size())
                        .filter(index -> (chosen >> index & 1) == 1)
                        .mapToObj(pool::get)
                        .toList())
                .min(Comparator.comparingDouble(
                        copies -> pricing.of(bill.apply(copies, true).plus(bill.apply(copies, false)))
                                / Math.pow(WORTHWHILE, copies.size())))
                .orElseThrow();
        return new Replicas(
                best,
                best.stream().map(recipes).toList(),
                routes(best.stream().map(Contender::own).toList(), pricing),
                bill.apply(best, true),
                bill.apply(best, false));
    }

    private static List<Integer> routes(List<Contender.Figures> copies, Pricing pricing) {
        return IntStream.range(0, copies.get(0).scans().size())
                .mapToObj(scan -> IntStream.range(0, copies.size())
                        .boxed()
                        .min(Comparator.comparingDouble(
                                copy -> pricing.of(copies.get(copy).scans().get(scan))))
                        .orElseThrow())
                .toList();
    }
}
