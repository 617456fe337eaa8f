package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Loads experiments: those bundled with pqlab by name, and others from YAML files. */
public final class Experiments {
    public static final String DEFAULT = "meters";

    private static final List<String> BUNDLED = List.of(DEFAULT);

    private Experiments() {}

    /** A table's path is relative to the experiment file, and is read with the given options if it is CSV. */
    public static Experiment load(String nameOrPath, CsvOptions csv, Consumer<String> notes) {
        Path file = Path.of(nameOrPath);
        boolean bundled = BUNDLED.contains(nameOrPath);
        if (!bundled && !Files.exists(file) && nameOrPath.matches("[\\w-]*")) {
            throw Names.unknown("experiment", nameOrPath, BUNDLED);
        }
        String name = String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.ya?ml$", "");
        try (InputStream in = bundled
                ? Experiments.class.getResourceAsStream("/experiments/" + name + ".yaml")
                : Files.newInputStream(file)) {
            return parse(requireNonNull(in).readAllBytes())
                    .check(name, path -> new TableSource(file.resolveSibling(path), csv, notes));
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr();
            throw new BadRequestException(nameOrPath + line + ": " + describe(e), e);
        } catch (BadRequestException e) {
            throw new BadRequestException(nameOrPath + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw new StorageException(file, e);
        }
    }

    private static ExperimentFile parse(byte[] yaml) throws IOException {
        YAMLMapper mapper = YAMLMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .withConfigOverride(
                        List.class, lists -> lists.setSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL)))
                .build();
        // Another version may have keys that this one does not know, so it is looked at first.
        JsonNode version = mapper.readTree(yaml).path("version");
        if (!version.isInt() || version.intValue() != ExperimentFile.VERSION) {
            throw new BadRequestException(
                    version.isMissingNode()
                            ? "an experiment file needs the line \"version: " + ExperimentFile.VERSION + "\""
                            : "the file has version " + version + ", and this pqlab reads version "
                                    + ExperimentFile.VERSION);
        }
        return mapper.readValue(yaml, ExperimentFile.class);
    }

    private static String describe(JsonProcessingException failure) {
        if (failure instanceof UnrecognizedPropertyException unknown) {
            List<String> known = unknown.getKnownPropertyIds().stream()
                    .map(String::valueOf)
                    .sorted()
                    .toList();
            return "unknown key \"" + unknown.getPropertyName() + "\"" + Names.hint(unknown.getPropertyName(), known);
        }
        if (failure instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
            String key = mismatch.getPath().stream()
                    .map(JsonMappingException.Reference::getFieldName)
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining("."));
            return key + " must be " + describe(mismatch.getTargetType());
        }
        return "not valid YAML: "
                + failure.getOriginalMessage()
                        .lines()
                        .filter(line -> !line.isBlank() && !line.startsWith(" "))
                        .collect(Collectors.joining(", "));
    }

    private static String describe(Class<?> type) {
        if (Collection.class.isAssignableFrom(type)) {
            return "a list, such as [a, b]";
        }
        if (Number.class.isAssignableFrom(type)) {
            return "a whole number";
        }
        return type == String.class ? "text" : type == boolean.class ? "true or false" : "a set of keys and values";
    }
}
