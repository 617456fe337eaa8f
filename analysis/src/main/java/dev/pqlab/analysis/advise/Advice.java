package dev.pqlab.analysis.advise;

import dev.pqlab.advisor.recipe.Recipe;
import dev.pqlab.advisor.recipe.RecipeWriter;
import dev.pqlab.advisor.recipe.Recipes;
import dev.pqlab.advisor.recipe.TableRecipe;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.cost.Bill;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.workload.TableWorkload;
import dev.pqlab.reader.workload.WeightedScan;
import dev.pqlab.reader.workload.Workload;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the advisor found. Every figure is for the whole table and the whole workload, each scan by its weight.
 *
 * @param simple the best that plain sort keys can do
 * @param best the cheapest layout found, which is recommended unless it saves too little
 * @param recipes the best first; empty if the present layout is to be kept. See also {@link #withheldRecipes}
 * @param gains empty if the present layout is to be kept
 * @param pictures likewise
 * @param partitions null unless the table has some
 * @param repartitioning null unless other partitions would be clearly better
 * @param replicas null unless more than one copy was asked for
 * @param retyping null unless storing some columns in other types would save much more
 */
public record Advice(
        AdviceRequest request,
        Basis basis,
        MeasuredLayout present,
        MeasuredLayout conventional,
        MeasuredLayout simple,
        MeasuredLayout best,
        List<Recipe> recipes,
        List<Gain> gains,
        List<PicturedScan> pictures,
        @Nullable PartitionAdvice partitions,
        @Nullable Repartitioning repartitioning,
        @Nullable Replicas replicas,
        @Nullable Retyping retyping) {
    private static final double SMALLEST_SHARE = 0.1;
    private static final double FEWEST_BYTES = 1e6;

    /**
     * What the advice rests on.
     *
     * @param own the scans that were measured: the file's, or a weighted choice of very many
     * @param sampledRows the rows that trials were written with
     * @param rowsOfSampledParts all those of the partitions that they were taken from
     * @param inStretches whether those are from some runs of a remote table, whose present layout was only planned
     * @param ownFloor the bytes that just the matching rows take, in the columns that each scan reads
     */
    public record Basis(
            TableWorkload file,
            Workload own,
            Workload unseen,
            Pricing pricing,
            Recipes recipes,
            long tableRows,
            long sampledRows,
            long rowsOfSampledParts,
            boolean inStretches,
            int ordersTried,
            double ownFloor,
            double unseenFloor) {
        public boolean isWhole() {
            return sampledRows == rowsOfSampledParts;
        }
    }

    /** A price of a request, from which on in its direction another layout is cheaper than the recommended one. */
    public record Flip(double requestCost, MeasuredLayout to) {}

    /** Whether a change is worth making, or a tree worth having over a simple key. */
    static boolean savesEnough(double before, double after) {
        return before - after >= Math.max(FEWEST_BYTES, SMALLEST_SHARE * before);
    }

    static boolean savesEnough(Pricing pricing, Usage before, Usage after) {
        return savesEnough(pricing.of(before), pricing.of(after));
    }

    /** Null for plain files. */
    public @Nullable TableFormat format() {
        return basis.recipes().ofTable().map(TableRecipe::format).orElse(null);
    }

    public Pricing pricing() {
        return basis.pricing();
    }

    public boolean keep() {
        return !savesEnough(pricing(), present.usage(), best.usage()) || isBestSlower();
    }

    /** Whether the best layout is estimated to take the engine longer than the present one. */
    public boolean isBestSlower() {
        return best.isSlowerThan(present, request.goal(), basis.own(), basis.unseen());
    }

    /** The layouts that stand side by side, by the names that reports give them. */
    public Map<String, MeasuredLayout> layouts() {
        Map<String, MeasuredLayout> named = new LinkedHashMap<>();
        named.put("Present", present);
        named.put("Best conventional", conventional);
        named.put("Best simple key", simple);
        named.put(keep() ? "Best found" : "Recommended", best);
        if (partitions != null && partitions.pqlabOnly() != null) {
            named.put("Written by pqlab", partitions.pqlabOnly());
        }
        return named;
    }

    /** The same with each layout once, under the last of its names. */
    public Map<String, MeasuredLayout> distinctLayouts() {
        Map<String, MeasuredLayout> distinct = new LinkedHashMap<>();
        layouts().forEach((name, layout) -> {
            distinct.values().remove(layout);
            distinct.put(name, layout);
        });
        return distinct;
    }

    /** For the user's scans, or for the unseen ones. */
    public Bill billOf(MeasuredLayout layout, boolean own) {
        return own
                ? request.goal().billOf(basis.own(), layout.own().scans())
                : request.goal().billOf(basis.unseen(), layout.unseen().scans());
    }

    public MeasuredLayout recommended() {
        return keep() ? present : best;
    }

    /** The user's scans, by their place, that cost more on the best layout than now: the greatest loss first. */
    public List<Integer> losers() {
        IntToDoubleFunction loss = scan -> basis.own().scans().get(scan).weight()
                * (pricing().of(best.own().scans().get(scan))
                        - pricing().of(present.own().scans().get(scan)));
        return IntStream.range(0, basis.own().size())
                .filter(scan -> loss.applyAsDouble(scan) > 0)
                .boxed()
                .sorted(Comparator.comparingDouble(scan -> -loss.applyAsDouble(scan)))
                .toList();
    }

    /**
     * Whether what was not understood could save, or cost, enough to matter. A scan without one of its filters might save all that
     * it costs now, and a statement that is left out may cost what the others do at present.
     */
    public boolean isInDoubt() {
        Set<Integer> lines = basis.file().statements().stream()
                .filter(statement -> !statement.isUnderstood())
                .map(statement -> statement.statement().line())
                .collect(Collectors.toSet());
        List<WeightedScan> scans = basis.own().scans();
        double atStake = IntStream.range(0, scans.size())
                        .filter(scan -> scans.get(scan).lines().stream().anyMatch(lines::contains))
                        .mapToDouble(scan -> scans.get(scan).weight()
                                * pricing().of(recommended().own().scans().get(scan)))
                        .sum()
                + basis.file().weightLeftOut()
                        * pricing().of(present.own().measured())
                        / basis.own().weight();
        return atStake > 0
                && atStake >= SMALLEST_SHARE * pricing().of(recommended().own().measured());
    }

    /** The bytes that the user's statements read less on the recommended layout. */
    public double savedBytes() {
        return present.own().measured().bytes() - recommended().own().measured().bytes();
    }

    /** The bytes that a rewrite reads and writes. */
    public double rewriteBytes() {
        return (double) present.fileBytes() + (double) best.fileBytes();
    }

    /** After how many runs of the workload a rewrite has saved the bytes that it took. Empty if it saves none. */
    public OptionalDouble runsToPay() {
        return savedBytes() > 0 ? OptionalDouble.of(rewriteBytes() / savedBytes()) : OptionalDouble.empty();
    }

    /** The nearest flip above the given price, or below it, among the layouts that were measured. */
    public Optional<Flip> flip(boolean above) {
        Usage chosen = recommended().usage();
        double price = (double) pricing().requestCost();
        return Stream.of(present, conventional, simple, best)
                .filter(other -> above
                        ? other.usage().requests() < chosen.requests()
                        : other.usage().requests() > chosen.requests())
                .map(other -> new Flip(pricing().breakEven(chosen, other.usage()), other))
                .filter(flip -> above || (flip.requestCost() > 0 && flip.requestCost() < price))
                .map(flip -> above && flip.requestCost() < price ? new Flip(price, flip.to()) : flip)
                .filter(flip -> pricing().of(flip.to().usage()) >= pricing().of(chosen))
                .min(Comparator.comparingDouble(flip -> Math.abs(flip.requestCost() - price)));
    }

    /** The engines that get no recipe although a change is advised, each with the reason as a sentence. */
    public Map<RecipeWriter, String> withheldRecipes() {
        boolean any = !recipes.isEmpty()
                || (replicas != null && replicas.recipes().stream().anyMatch(ofCopy -> !ofCopy.isEmpty()));
        return any ? basis.recipes().objections() : Map.of();
    }

    /** The share of the recommendation's saving that a recipe keeps: of bytes, unless those are not what it saves. */
    public double shareKeptBy(Usage recipe) {
        Usage before = present.unseen().measured();
        Usage after = best.unseen().measured();
        Pricing pricing = after.bytes() < (1 - SMALLEST_SHARE) * before.bytes() ? Pricing.BYTES_ALONE : pricing();
        double saving = pricing.of(before) - pricing.of(after);
        return saving > 0 ? Math.max(0, pricing.of(before) - pricing.of(recipe)) / saving : 0;
    }
}
