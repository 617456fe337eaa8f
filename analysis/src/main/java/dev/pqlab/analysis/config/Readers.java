package dev.pqlab.analysis.config;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds readers: pqlab's own and those that imitate an engine by name, and a user's by the path of its YAML file. */
public final class Readers {
    public static final List<String> ENGINES = List.of("spark", "duckdb", "pyarrow");

    private static final YamlFile<ReaderFile> FILES = new YamlFile<>("reader", 1, ReaderFile.class, ENGINES);

    private Readers() {}

    /** A reader file as it is written. */
    record ReaderFile(int version, @Nullable List<String> techniques, int mergeGapBytes, int footerGuessBytes) {}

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
                        : folder.resolve(nameOrPath).toString(),
                taken,
                (name, file) -> {
                    if (file.techniques() == null) {
                        throw new BadRequestException("the list of techniques is missing");
                    }
                    if (!isName && (taken.contains(name) || ENGINES.contains(name))) {
                        throw new BadRequestException("logs would confuse it with the bundled reader \"" + name
                                + "\"; give the file another name");
                    }
                    return new ReaderProfile(
                            name,
                            file.techniques().stream().map(Technique::named).collect(Collectors.toSet()),
                            file.mergeGapBytes(),
                            file.footerGuessBytes(),
                            false);
                });
    }
}
