package dev.pqlab.advisor.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pqlab.core.convention.TableMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What pandas says in a footer. */
final class PandasKey {
    private static final String NAME = TableMetadata.PANDAS;

    /** The types that pandas also gives a column without being told. */
    private static final Pattern DEFAULT_TYPE =
            Pattern.compile("bool|u?int\\d+|float\\d+|object|str|datetime64\\[\\w+(, UTC)?]");

    private PandasKey() {}

    /** Empty if pandas reads the table alike without the key. */
    static Optional<FooterKey> of(String value, boolean labelledByPosition) {
        JsonNode frame = FooterKey.parsed(value);
        if (!frame.path("columns").isArray()) {
            return Optional.of(FooterKey.unknown(NAME, false));
        }
        List<FooterKey> found = new ArrayList<>();
        for (JsonNode index : frame.path("index_columns")) {
            if (index.isTextual() || labelledByPosition) {
                found.add(new FooterKey(NAME, "the pandas index", !labelledByPosition));
            }
        }
        for (JsonNode column : frame.path("columns")) {
            String name = column.path("name").asText();
            if (column.path("pandas_type").asText().equals("categorical")) {
                found.add(new FooterKey(NAME, "the categories of column " + name, false));
            } else if (!DEFAULT_TYPE.matcher(column.path("numpy_type").asText()).matches()
                    || !column.path("metadata").path("timezone").asText("UTC").equals("UTC")
                    || !column.path("metadata").path("encoding").asText("UTF-8").equals("UTF-8")) {
                found.add(new FooterKey(NAME, "the pandas type of column " + name, true));
            }
        }
        JsonNode labels = frame.path("column_indexes");
        if (labels.size() > 1
                || labels.path(0).hasNonNull("name")
                || labels.path(0).path("pandas_type").asText().equals("bytes")
                || !labels.path(0).path("numpy_type").asText("object").matches("object|str|string")) {
            found.add(new FooterKey(NAME, "the pandas labels of the columns", true));
        }
        if (!frame.path("attributes").isEmpty()) {
            found.add(new FooterKey(NAME, "the pandas attributes", true));
        }
        return FooterKey.hardest(found.stream());
    }
}
