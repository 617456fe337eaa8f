package dev.pqlab.advisor.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pqlab.core.convention.Json;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A footer key that says more about a table than its Parquet types do.
 *
 * @param meaning what it holds, to follow "would lose"
 * @param portable whether a copy that has the same types keeps that meaning by having the same key, in any order of rows
 */
record FooterKey(String name, String meaning, boolean portable) {

    static FooterKey unknown(String name, boolean portable) {
        return new FooterKey(name, "the footer key " + name, portable);
    }

    /** The first that is not portable, or else the first. */
    static Optional<FooterKey> hardest(Stream<FooterKey> keys) {
        return keys.min(Comparator.comparing(FooterKey::portable));
    }

    /** A missing node if the text is not JSON. */
    static JsonNode parsed(String value) {
        return Json.parse(value).map(JsonNode.class::cast).orElse(MissingNode.getInstance());
    }
}
