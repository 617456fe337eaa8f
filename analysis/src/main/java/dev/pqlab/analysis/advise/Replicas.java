package dev.pqlab.analysis.advise;

import dev.pqlab.analysis.advise.cost.Bill;
import dev.pqlab.analysis.advise.cost.Pricing;
import dev.pqlab.analysis.advise.workload.Workload;
import java.util.Comparator;
import java.util.List;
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
    /** Each further copy must bring the cost below this share of what it was. */
    private static final double FURTHER_COPY_MUST_BEAT = 0.97;

    /** The best choice of at most so many from a pool. */
    static Replicas choose(List<Contender> pool, int most, Trials trials, Function<Contender, List<Recipe>> recipes) {
        Pricing pricing = trials.lab().pricing();
        Function<List<Contender>, Bill> own = copies -> routed(copies, Contender::own, trials.own(), pricing);
        Function<List<Contender>, Bill> unseen = copies -> routed(copies, Contender::unseen, trials.unseen(), pricing);
        List<Contender> best = IntStream.range(1, 1 << pool.size())
                .filter(chosen -> Integer.bitCount(chosen) <= most)
                .mapToObj(chosen -> IntStream.range(0, pool.size())
                        .filter(index -> (chosen >> index & 1) == 1)
                        .mapToObj(pool::get)
                        .toList())
                .min(Comparator.comparingDouble(
                        copies -> pricing.of(own.apply(copies).plus(unseen.apply(copies)))
                                / Math.pow(FURTHER_COPY_MUST_BEAT, copies.size())))
                .orElseThrow();
        return new Replicas(
                best,
                best.stream().map(recipes).toList(),
                routes(best.stream().map(Contender::own).toList(), pricing),
                own.apply(best),
                unseen.apply(best));
    }

    /** What a workload pays when each scan reads its cheapest copy. */
    private static Bill routed(
            List<Contender> copies,
            Function<Contender, Contender.Figures> figures,
            Workload workload,
            Pricing pricing) {
        List<Contender.Figures> ofCopy = copies.stream().map(figures).toList();
        List<Integer> routes = routes(ofCopy, pricing);
        return Bill.total(
                IntStream.range(0, routes.size())
                        .mapToObj(scan -> ofCopy.get(routes.get(scan)).scans().get(scan))
                        .toList(),
                workload);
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
