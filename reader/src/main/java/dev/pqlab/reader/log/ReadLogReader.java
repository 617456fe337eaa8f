package dev.pqlab.reader.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.store.Store;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads back all that {@link ReadLogWriter} wrote. */
public final class ReadLogReader {
    private final JsonNode header;
    private final List<Request> requests = new ArrayList<>();
    private final List<Skip> skips = new ArrayList<>();
    private final List<PageMap> pages = new ArrayList<>();
    private final Map<String, Cost> columns = new LinkedHashMap<>();
    private final Map<String, List<Request>> setup = new LinkedHashMap<>();
    private @Nullable Cost total;

    private ReadLogReader(JsonNode header) {
        this.header = header;
    }

    /** The reads in a file, of which there is at least one. */
    public static List<ReadLog> read(Path file) {
        ObjectMapper mapper = new ObjectMapper();
        List<ReadLog> logs = new ArrayList<>();
        ReadLogReader open = null;
        int number = 0;
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(Store.of(file).stream(file), UTF_8.newDecoder()))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                number++;
                if (line.isBlank()) {
                    continue;
                }
                JsonNode record = mapper.readTree(line.getBytes(UTF_8));
                if (open == null) {
                    open = begin(record, file);
                } else if (Set.of("answer", "no_answer").contains(text(record, "record"))) {
                    logs.add(open.finish(record));
                    open = null;
                } else {
                    open.add(record);
                }
            }
        } catch (JsonProcessingException | CharacterCodingException e) {
            throw new DamagedDataException(
                    file + ", line " + Math.max(1, number), "not a read log: the line is not JSON", e);
        } catch (IllegalArgumentException e) {
            throw new DamagedDataException(file + ", line " + number, "not a read log: " + e.getMessage(), e);
        } catch (IOException e) {
            throw new StorageException(file, e);
        }
        if (open != null || logs.isEmpty()) {
            throw new DamagedDataException(
                    file.toString(),
                    logs.isEmpty() && open == null ? "the file is empty" : "the read log is cut short");
        }
        return logs;
    }

    private static ReadLogReader begin(JsonNode header, Path file) {
        long version = number(header, "version");
        if (version != ReadLogWriter.VERSION) {
            throw new UnsupportedDataException(
                    file.toString(),
                    "the read log has version " + version + ", and this pqlab reads version " + ReadLogWriter.VERSION);
        }
        return new ReadLogReader(header);
    }

    private void add(JsonNode record) {
        switch (text(record, "record")) {
            case "setup" ->
                setup.computeIfAbsent(text(record, "step"), unused -> new ArrayList<>())
                        .add(request(record));
            case "request" -> requests.add(request(record));
            case "skip" ->
                skips.add(new Skip(
                        text(record, "file"),
                        record.path("row_group").asInt(Part.NONE),
                        record.path("column").textValue(),
                        record.path("page").asInt(Part.NONE),
                        record.path("pages").asInt(Skip.UNCOUNTED),
                        constant(Skip.Reason.class, record, "reason")));
            case "pages" ->
                pages.add(new PageMap(
                        text(record, "file"),
                        (int) number(record, "row_group"),
                        text(record, "column"),
                        text(record, "map")));
            case "column" -> columns.put(text(record, "column"), cost(record));
            case "total" -> total = cost(record);
            default -> throw new IllegalArgumentException("unexpected record \"" + text(record, "record") + "\"");
        }
    }

    private ReadLog finish(JsonNode answer) {
        if (total == null) {
            throw new IllegalArgumentException("there is no total before the answer");
        }
        return new ReadLog(
                text(header, "table"),
                text(header, "layout"),
                text(header, "reader"),
                text(header, "query"),
                text(header, "sql"),
                new Trace(
                        requests,
                        skips,
                        pages,
                        columns,
                        total,
                        setup,
                        header.path("notes").valueStream().map(JsonNode::asText).toList(),
                        List.of()),
                text(answer, "record").equals("no_answer")
                        ? null
                        : new AnswerDigest(
                                number(answer, "rows"),
                                text(answer, "digest"),
                                text(answer, "order_digest"),
                                number(answer, "floats"),
                                answer.path("float_check").asDouble(),
                                constant(Determinacy.class, answer, "determinacy")),
                header.path("planned").asBoolean());
    }

    private static Request request(JsonNode record) {
        List<Part> parts = new ArrayList<>();
        for (JsonNode part : record.has("parts") ? record.get("parts") : List.of(record)) {
            parts.add(new Part(
                    number(part, "offset"),
                    number(part, "length"),
                    constant(Purpose.class, part, "purpose"),
                    part.path("column").textValue(),
                    part.path("row_group").asInt(Part.NONE),
                    part.path("page").asInt(Part.NONE),
                    part.path("pages").asInt()));
        }
        return new Request(
                text(record, "file"), number(record, "offset"), number(record, "length"), parts, Phase.UNKNOWN);
    }

    private static Cost cost(JsonNode record) {
        return new Cost(Arrays.stream(Counter.values())
                .filter(counter -> record.hasNonNull(counter.label()))
                .collect(Collectors.toMap(counter -> counter, counter -> number(record, counter.label()))));
    }

    private static <E extends Enum<E>> E constant(Class<E> type, JsonNode record, String field) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> constant.name().equalsIgnoreCase(text(record, field)))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("unknown " + field + " \"" + text(record, field) + "\""));
    }

    private static String text(JsonNode record, String field) {
        if (!record.path(field).isTextual()) {
            throw new IllegalArgumentException("expected text in \"" + field + "\"");
        }
        return record.get(field).textValue();
    }

    private static long number(JsonNode record, String field) {
        if (!record.path(field).isIntegralNumber()) {
            throw new IllegalArgumentException("expected a whole number in \"" + field + "\"");
        }
        return record.get(field).longValue();
    }
}
