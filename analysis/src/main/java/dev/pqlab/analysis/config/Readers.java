package dev.pqlab.analysis.config;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.advisor.recipe.KnownEngine;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Labelled;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.function.Functions;
import dev.pqlab.core.io.Locations;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds readers: pqlab's own and those that imitate an engine by name, and a user's by the path of its YAML file. */
public final class Readers {
    private static final List<String> ENGINES = Labelled.labels(KnownEngine.values());
    private static final YamlFile<ReaderFile> FILES = new YamlFile<>("reader", 1, ReaderFile.class, ENGINES);

    private Readers() {}

    /** A reader as it is written in a file of its own, or in an experiment. What it leaves out is as in its base. */
    public record ReaderFile(
            int version,
            @Nullable String basedOn,
            @Nullable String title,
            @Nullable List<String> techniques,
            @Nullable List<String> without,
            @Nullable List<String> unpushedFunctions,
            @Nullable Integer mergeGapBytes,
            @Nullable Integer footerGuessBytes,
            @Nullable Integer batchRows,
            @Nullable List<String> cannotRead,
            @Nullable Integer chunkOverheadBytes) {
        /** The name is none of a bundled reader's. */
        public ReaderProfile named(String name) {
            if (bundledNames().contains(name)) {
                throw new BadRequestException(
                        "logs would confuse it with the bundled reader \"" + name + "\"; give it another name");
            }
            return profile(name);
        }

        private ReaderProfile profile(String name) {
            if (techniques == null && basedOn == null) {
                throw new BadRequestException("the list of techniques is missing");
            }
            Engine base = basedOn == null ? ReaderProfile.of(name, Set.of()).engine() : base(basedOn);
            Engine engine = new Engine(
                    requireNonNullElse(title, base.title()),
                    setOf(techniques, Technique::named, base.techniques()),
                    setOf(unpushedFunctions, Functions::requireKnown, base.unpushedFunctions()),
                    requireNonNullElse(mergeGapBytes, base.mergeGap()),
                    requireNonNullElse(footerGuessBytes, base.footerGuess()),
                    requireNonNullElse(batchRows, base.batchRows()),
                    base.decoder(),
                    setOf(cannotRead, Engine.Unreadable::named, base.cannotRead()),
                    requireNonNullElse(chunkOverheadBytes, base.chunkOverhead()));
            return new ReaderProfile(
                    name,
                    engine.without(setOf(without, Technique::named, Set.of()).toArray(Technique[]::new)));
        }

        /** A library's own reader has no switches to change. */
        private static Engine base(String name) {
            List<String> bases = new ArrayList<>(bundledNames());
            bases.remove(ReaderProfile.STOCK.name());
            if (!bases.contains(name)) {
                throw Names.unknown("reader to be based on", name, bases);
            }
            return load(name, Path.of("")).engine();
        }

        private static <T> Set<T> setOf(@Nullable List<String> written, Function<String, T> parse, Set<T> otherwise) {
            return written == null ? otherwise : written.stream().map(parse).collect(Collectors.toSet());
        }
    }

    public static List<String> bundledNames() {
        return Stream.concat(ReaderProfile.BUILT_IN.stream().map(ReaderProfile::name), ENGINES.stream())
                .toList();
    }

    /** What the bundled file says of a real engine. */
    public static Engine engineOf(KnownEngine known) {
        return load(known.label(), Path.of("")).engine();
    }

    /** A path is taken as relative to the given folder. */
    public static ReaderProfile load(String nameOrPath, Path folder) {
        Optional<ReaderProfile> builtIn = ReaderProfile.BUILT_IN.stream()
                .filter(reader -> reader.name().equalsIgnoreCase(nameOrPath))
                .findFirst();
        if (builtIn.isPresent()) {
            return builtIn.get();
        }
        List<String> taken =
                ReaderProfile.BUILT_IN.stream().map(ReaderProfile::name).toList();
        boolean isName = nameOrPath.matches("[\\w-]*");
        return FILES.load(
                isName
                        ? nameOrPath.toLowerCase(Locale.ROOT)
                        : Locations.within(folder, nameOrPath).toString(),
                taken,
                (name, file) -> isName ? file.profile(name) : file.named(name));
    }
}
