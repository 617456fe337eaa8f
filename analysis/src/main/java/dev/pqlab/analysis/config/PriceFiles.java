package dev.pqlab.analysis.config;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.store.Store;
import dev.pqlab.reader.cost.PriceList;
import dev.pqlab.reader.cost.Pricing;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds price lists: the bundled ones by name, and a user's by the path of its YAML file. */
public final class PriceFiles {
    public static final String LOCAL = "local";
    private static final String S3 = "s3";
    public static final List<String> BUNDLED = List.of(LOCAL, S3, "athena");
    private static final YamlFile<Content> FILES = new YamlFile<>("price", 1, Content.class, BUNDLED);

    private PriceFiles() {}

    private record Content(
            int version,
            @Nullable String asOf,
            PriceList.@Nullable Storage storage,
            PriceList.@Nullable Dollars dollars,
            @Nullable String requestCost) {
        PriceList named(String name) {
            if (asOf == null || storage == null || dollars == null) {
                throw new BadRequestException("a price file needs as_of, storage and dollars");
            }
            // Without a figure, a request is worth the bytes that arrive in the time that it takes.
            long cost = requestCost == null
                    ? Math.round(storage.millisecondsPerRequest() * storage.megabytesPerSecond() * 1e3)
                    : Pricing.parseRequestCost(requestCost);
            return new PriceList(name, asOf, cost, storage, dollars);
        }
    }

    public static PriceList load(String nameOrPath) {
        String lower = nameOrPath.toLowerCase(Locale.ROOT);
        return FILES.load(
                BUNDLED.contains(lower) ? lower : nameOrPath, List.of(), (name, content) -> content.named(name));
    }

    /** The bundled list for the storage on which a request is worth so many bytes. */
    public static PriceList suiting(long requestCost) {
        return load(requestCost < Pricing.S3_REQUEST_COST / 4 ? LOCAL : S3);
    }

    /** The bundled list for the storage that holds a table. */
    public static PriceList forTableAt(Path table) {
        return load(Store.of(table).isSlow() ? S3 : LOCAL);
    }
}
