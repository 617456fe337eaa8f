package dev.pqlab.analysis.advise;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.partition.Partitions;
import dev.pqlab.advisor.partition.StandIn;
import dev.pqlab.advisor.recipe.Recipe;
import dev.pqlab.advisor.recipe.RecipeWriter;
import dev.pqlab.advisor.recipe.Recipes;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.advisor.search.Candidate;
import dev.pqlab.advisor.search.Search;
import dev.pqlab.advisor.search.ShapeGroups;
import dev.pqlab.analysis.config.Readers;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.sql.Remark;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.table.WholeTable;
import dev.pqlab.reader.workload.ParsedHistory;
import dev.pqlab.reader.workload.TableWorkload;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Samples a table, searches layouts for a workload, and measures the best of them beside the present one. */
public final class AdviceRun {
    /** A tree's recipe is long, so it must cost less than this share of what the simple key's does. */
    private static final double TREE_RECIPE_MUST_BEAT = 0.95;

    /** A layout that the team's engine cannot write is offered if it costs less than this share of the one that it can. */
    private static final double PQLAB_ONLY_MUST_BEAT = 0.8;

    private final AdviceRequest request;
    private final Progress progress;
    private final TableWorkload file;
    private final Testbed.Subject subject;
    private final Testbed testbed;
    private final Trials trials;
    private final Pricing pricing;
    private final boolean partitioned;
    private final @Nullable TableFormat format;
    private @Nullable DeclaredLayout declared;

    private AdviceRun(
            AdviceRequest request,
            Snapshot snapshot,
            TableWorkload file,
            TableOpener tables,
            Supplier<Path> scratch,
            Progress progress) {
        this.file = file;
        this.request = request;
        this.progress = progress;
        format = snapshot.format();
        if (snapshot.files().isEmpty()) {
            throw new UnsupportedDataException(snapshot.path().toString(), "the table has no rows to lay out");
        }
        if (format != null && request.goal().replicas() > 1) {
            throw new BadRequestException("--replicas is for plain files, not for a table of " + format.title());
        }
        WholeTable rows = tables.rows(snapshot, progress);
        Recipes recipes = new Recipes(
                tables,
                rows,
                request.goal().reader().engine(),
                Readers::engineOf,
                new AdviceFiles(request.output()).inputCopy(request.input().path()));
        subject = new Testbed.Subject(request, rows, file.workload(), recipes, tables, scratch, progress);
        Partitions partitions = Partitions.of(rows.snapshot(), rows.schema());
        partitioned = partitions.isPartitioned();
        testbed = new Testbed(
                subject, partitions, requireNonNullElse(request.sampleRows(), Testbed.MOST_ROWS_HELD), null);
        trials = testbed.trials();
        pricing = trials.setup().pricing();
    }

    /** The same table, SQL, options and heap give the same advice. */
    public static Advice advise(AdviceRequest request, Snapshot snapshot, TableOpener tables, Progress progress) {
        TableOpener remembering = tables.remembering();
        Engine engine = request.goal().reader().engine();
        ParsedHistory history = ParsedHistory.read(request.workload(), engine);
        Snapshot described = remembering.described(snapshot, column -> true);
        TableWorkload workload = TableWorkload.of(
                history, remembering, described, request.tableNames(), request.others(), engine, request.seed());
        workload.causeOfNoFilter().ifPresent(cause -> {
            throw new BadRequestException(noFilter(cause));
        });
        return advise(request, described, workload, remembering, progress);
    }

    static String noFilter(Remark cause) {
        return "no order can be advised, as none of the workload's filters could be used. " + cause;
    }

    static Advice advise(
            AdviceRequest request, Snapshot snapshot, TableWorkload workload, TableOpener tables, Progress progress) {
        return new Destination(request.output())
                .staged(staging -> new AdviceRun(
                                request.on(snapshot.format()),
                                snapshot,
                                workload,
                                tables,
                                staging::scratchTable,
                                progress)
                        .advise());
    }

    private Advice advise() {
        Search.Finalists finalists = testbed.search(testbed.draws(), progress);
        declared = DeclaredLayout.of(testbed, subject.recipes(), finalists).orElse(null);
        List<Candidate> candidates = Stream.concat(
                        finalists.all(),
                        Stream.ofNullable(format == TableFormat.DELTA ? declared : null)
                                .map(DeclaredLayout::candidate))
                .toList();
        progress.begin("Writing and measuring the best layouts", candidates.size() + 1L);
        MeasuredLayout present = trials.present();
        progress.advance(1);
        List<PicturedScan.Choice> pictured = PicturedScan.choose(trials, present);
        Map<Layout, Trials.Written> written = new LinkedHashMap<>();
        candidates.forEach(candidate -> {
            written.computeIfAbsent(candidate.layout(), unused -> trials.write(candidate, pictured));
            progress.advance(1);
        });
        MeasuredLayout conventional =
                requireNonNull(written.get(finalists.conventional().layout())).measured();
        Predicate<MeasuredLayout> slower = each -> each.isSlowerThan(
                present, request.goal(), trials.own().ofTable(), trials.unseen().ofTable());
        Trials.Written best = bestOf(
                written.values().stream()
                        .filter(each -> mayLead(requireNonNull(each.measured().candidate())))
                        .toList(),
                conventional,
                slower);
        boolean change =
                Advice.savesEnough(pricing, present.usage(), best.measured().usage()) && !slower.test(best.measured());
        MeasuredLayout recommended = change ? best.measured() : present;
        MeasuredLayout pqlabOnly = written.values().stream()
                .map(Trials.Written::measured)
                .filter(each -> !mayLead(requireNonNull(each.candidate()))
                        && !slower.test(each)
                        && isNoWorse(each, recommended))
                .filter(each -> cost(each) < PQLAB_ONLY_MUST_BEAT * cost(recommended)
                        && Advice.savesEnough(cost(recommended), cost(each)))
                .min(Comparator.comparingDouble(this::cost))
                .orElse(null);
        progress.begin("Explaining the gain", Progress.UNKNOWN);
        List<Recipe> recipes =
                change ? recipes(finalists, best.measured(), testbed.draws().choosing()) : List.of();
        List<Gain> gains = change ? Gain.split(trials, present, best.measured()) : List.of();
        return new Advice(
                request,
                basis(finalists, best),
                present,
                conventional,
                requireNonNull(written.get(finalists.simple().layout())).measured(),
                best.measured(),
                recipes,
                gains,
                change
                        ? pictured.stream()
                                .map(choice -> PicturedScan.of(choice, trials, best))
                                .toList()
                        : List.of(),
                partitioned ? PartitionAdvice.of(testbed.standIns(), subject.recipes(), pqlabOnly) : null,
                (format == null
                                ? Repartitioning.of(subject, testbed, best.measured())
                                : Optional.<Repartitioning>empty())
                        .filter(found ->
                                Advice.savesEnough(recommended.own().measured().bytes(), found.bytes()))
                        .orElse(null),
                request.goal().replicas() == 1 ? null : replicas(present, best.measured(), recipes),
                retyping(recommended));
    }

    /** A partitioned table gets new rows every day, so its layout must be one that a short statement writes. On Iceberg that is pqlab optimize, and on Delta only the recipe. */
    private boolean mayLead(Candidate candidate) {
        if (format == TableFormat.DELTA && declared != null) {
            return candidate.layout().equals(declared.candidate().layout());
        }
        return !partitioned
                || format != null
                || (candidate.sqlOrder() != null && candidate.sqlOrder().tree() == null);
    }

    /** A layout that is no slower than the present one goes before any that is, however little that one reads. */
    private Trials.Written bestOf(
            List<Trials.Written> written, MeasuredLayout conventional, Predicate<MeasuredLayout> slower) {
        Predicate<MeasuredLayout> eligible = each -> isNoWorse(each, conventional);
        return Stream.<Predicate<MeasuredLayout>>of(
                        eligible.and(slower.negate()), slower.negate(), eligible, any -> true)
                .flatMap(test ->
                        written.stream().filter(each -> test.test(each.measured())).reduce(this::better).stream())
                .findFirst()
                .orElseThrow();
    }

    private Advice.Basis basis(Search.Finalists finalists, Trials.Written best) {
        List<TableSample> samples =
                testbed.standIns().all().stream().map(StandIn::table).toList();
        return new Advice.Basis(
                file,
                trials.own().ofTable(),
                trials.unseen().ofTable(),
                pricing,
                subject.recipes(),
                testbed.standIns().tableRows(),
                samples.stream().mapToLong(TableSample::size).sum(),
                samples.stream().mapToLong(TableSample::tableRows).sum(),
                samples.stream().anyMatch(TableSample::inStretches),
                finalists.ordersTried(),
                best.ownFloor(),
                best.unseenFloor());
    }

    /** The later of two layouts is the more complex, so it must be clearly better. */
    private Trials.Written better(Trials.Written kept, Trials.Written next) {
        return isNoWorse(next.measured(), kept.measured())
                        && Advice.savesEnough(cost(kept.measured()), cost(next.measured()))
                ? next
                : kept;
    }

    private @Nullable Retyping retyping(MeasuredLayout recommended) {
        return Retyping.of(testbed, request.seed(), progress)
                .filter(found -> Advice.savesEnough(cost(recommended), cost(found.best()))
                        && Advice.savesEnough(
                                recommended.usage().bytes(),
                                found.best().usage().bytes()))
                .orElse(null);
    }

    private double cost(MeasuredLayout measured) {
        return pricing.of(measured.usage());
    }

    private boolean isNoWorse(MeasuredLayout measured, MeasuredLayout other) {
        return cost(measured) <= cost(other)
                && pricing.of(measured.unseen().measured())
                        <= pricing.of(other.unseen().measured());
    }

    /** For one file: the simple key's, and before it the tree's if the chosen layout is no simple key and that does clearly better. */
    private List<Recipe> recipes(Search.Finalists finalists, MeasuredLayout measured, Workload sizing) {
        Candidate chosen = requireNonNull(measured.candidate());
        if (format != null) {
            return Stream.ofNullable(declared)
                    .map(layout -> layout.recipe(trials))
                    .toList();
        }
        if (partitioned) {
            return List.of(recipeForPartitions(chosen, sizing));
        }
        Function<Candidate, Recipe> recipeOf = candidate -> Recipe.of(
                testbed.setup(),
                candidate,
                subject.recipes(),
                sizing,
                trials.unseen().ofTable());
        Recipe simple = recipeOf.apply(finalists.simple());
        if (finalists.tree() == null
                || (chosen.sqlOrder() != null && chosen.sqlOrder().tree() == null)) {
            return List.of(simple);
        }
        Recipe tree = recipeOf.apply(finalists.tree());
        return pricing.of(tree.duckDbUsage()) < TREE_RECIPE_MUST_BEAT * pricing.of(simple.duckDbUsage())
                ? List.of(tree, simple)
                : List.of(simple);
    }

    /** The team's own engine writes the chosen layout. Each other one writes its order, in the sizes that suit that engine's files. */
    private Recipe recipeForPartitions(Candidate chosen, Workload sizing) {
        Map<RecipeWriter, Layout> layouts = new HashMap<>();
        Map<RecipeWriter, Usage> predicted = new HashMap<>();
        for (RecipeWriter writer : subject.recipes().writers()) {
            TrialSetup limited = Testbed.writtenBy(trials.setup(), subject.recipes(), writer);
            Layout layout = subject.recipes().ownWriter().equals(Optional.of(writer))
                    ? chosen.layout()
                    : testbed.refinement(limited, sizing).adapted(chosen).layout();
            layouts.put(writer, layout);
            predicted.put(writer, trials.with(limited).usage(trials.unseen(), layout, chosen.arranged()));
        }
        return new Recipe(requireNonNull(chosen.sqlOrder()), layouts, predicted);
    }

    private Replicas replicas(MeasuredLayout present, MeasuredLayout best, List<Recipe> bestRecipes) {
        Map<Layout, List<Recipe>> recipes = new HashMap<>(Map.of(best.layout(), bestRecipes));
        List<MeasuredLayout> pool = new ArrayList<>(bestRecipes.isEmpty() ? List.of(present) : List.of(present, best));
        List<Workload> groups = ShapeGroups.of(
                testbed.setup(),
                testbed.samples(),
                trials.own().ofTable(),
                request.goal().replicas(),
                testbed.newRandom());
        for (Workload group : groups.size() > 1 ? groups : List.<Workload>of()) {
            Testbed.Draws draws = testbed.drawsFor(group);
            if (testbed.onTypical(draws.choosing()).size() > 0) {
                Search.Finalists finalists = testbed.search(draws, progress);
                MeasuredLayout chosen = trials.write(
                                finalists
                                        .all()
                                        .filter(this::mayLead)
                                        .reduce((kept, next) ->
                                                Advice.savesEnough(kept.cost(), next.cost()) ? next : kept)
                                        .orElseThrow(),
                                List.of())
                        .measured();
                pool.add(chosen);
                recipes.putIfAbsent(chosen.layout(), recipes(finalists, chosen, draws.choosing()));
            }
        }
        Function<MeasuredLayout, List<Recipe>> recipesOf =
                copy -> copy.candidate() == null ? List.of() : requireNonNull(recipes.get(copy.layout()));
        Replicas chosen = Replicas.choose(pool, request.goal().replicas(), trials, recipesOf);
        return Advice.savesEnough(pricing, present.usage(), chosen.own().meanWith(chosen.unseen()))
                ? chosen
                : Replicas.choose(List.of(present), 1, trials, recipesOf);
    }
}
