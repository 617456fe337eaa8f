package dev.pqlab.core.convention;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The JSON in a file's metadata, which may spell NaN as Python does. */
public final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
            .build();

    private Json() {}

    /** Empty unless the text is a JSON object. */
    public static Optional<ObjectNode> parse(@Nullable String text) {
        try {
            return text != null && MAPPER.readTree(text) instanceof ObjectNode object
                    ? Optional.of(object)
                    : Optional.empty();
        } catch (JsonProcessingException notJson) {
            return Optional.empty();
        }
    }

    static String text(JsonNode node) {
        return Uncheck.get(() -> MAPPER.writeValueAsString(node));
    }

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    static List<JsonNode> items(JsonNode array) {
        return array.valueStream().toList();
    }

    /** An array's objects, by the text of one member. */
    static Map<String, JsonNode> by(String member, JsonNode array) {
        Map<String, JsonNode> found = new HashMap<>();
        array.forEach(item -> found.putIfAbsent(item.path(member).asText(), item));
        return found;
    }
}
