package dev.pqlab.core.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Slices;
import it.unimi.dsi.fastutil.ints.IntList;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Values as JSON. Numbers keep all their digits; dates, NaN and the infinities are strings; maps are objects. */
public final class ValueJson {
    private static final JsonFactory JSON = new JsonFactory();

    private final List<Slices.Entries> leaves;
    /** For each leaf, its next entry. */
    private final int[] next;

    private final JsonGenerator json;

    private ValueJson(List<Slices.Entries> leaves, JsonGenerator json) {
        this.leaves = leaves;
        this.next = new int[leaves.size()];
        this.json = json;
    }

    public static void write(ColumnType type, FlatVector values, int row, JsonGenerator json) throws IOException {
        Shape shape = type.shape();
        if (values.isNull(row)) {
            json.writeNull();
        } else if (shape != null) {
            try {
                new ValueJson(
                                Slices.read(
                                        shape.leaves(), (BytesVector) values, row, Slices.emptyEntries(shape.leaves())),
                                json)
                        .field(shape, new Place(0, 0, 0), false);
            } catch (IndexOutOfBoundsException e) {
                throw new DamagedDataException(
                        "column " + shape.name(), "the levels of its leaves do not agree with each other", e);
            }
        } else if (type.kind() == ColumnType.Kind.BOOLEAN) {
            json.writeBoolean(((LongVector) values).values()[row] != 0);
        } else if (type.isExactNumber()
                || (values instanceof DoubleVector doubles && Double.isFinite(doubles.values()[row]))) {
            json.writeNumber(ValueText.of(type, values, row));
        } else {
            json.writeString(ValueText.of(type, values, row));
        }
    }

    static String text(ColumnType type, FlatVector values, int row) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            write(type, values, row, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** A field's first leaf, and the levels that its ancestors have reached. */
    private record Place(int leaf, int repetition, int definition) {
        Place after(Shape sibling) {
            return new Place(leaf + sibling.leaves().size(), repetition, definition);
        }
    }

    /** A wrapper is the repeated group within a list, which stands for its only child. */
    private void field(Shape shape, Place parent, boolean wrapper) throws IOException {
        if (shape.repetition() == Shape.Repetition.REPEATED) {
            json.writeStartArray();
            repeat(shape, parent, place -> {
                if (wrapper) {
                    field(shape.children().get(0), place, false);
                } else {
                    content(shape, place);
                }
            });
            json.writeEndArray();
        } else if (shape.repetition() == Shape.Repetition.REQUIRED) {
            content(shape, parent);
        } else if (skipIfAbsent(shape, parent)) {
            json.writeNull();
        } else {
            content(shape, new Place(parent.leaf(), parent.repetition(), parent.definition() + 1));
        }
    }

    private void content(Shape shape, Place place) throws IOException {
        if (shape.role() == Shape.Role.LEAF) {
            write(requireNonNull(shape.type()), leaves.get(place.leaf()).values(), take(place.leaf()), json);
        } else if (shape.role() == Shape.Role.STRUCT) {
            json.writeStartObject();
            Place childPlace = place;
            for (Shape child : shape.children()) {
                json.writeFieldName(child.name());
                field(child, childPlace, false);
                childPlace = childPlace.after(child);
            }
            json.writeEndObject();
        } else if (shape.role() == Shape.Role.MAP
                && hasPlainKeys(shape.children().get(0))) {
            map(shape.children().get(0), place);
        } else {
            field(
                    shape.children().get(0),
                    place,
                    isWrapper(shape, shape.children().get(0)));
        }
    }

    private static boolean hasPlainKeys(Shape entry) {
        return entry.children().size() == 2
                && entry.children().get(0).role() == Shape.Role.LEAF
                && entry.children().get(0).repetition() != Shape.Repetition.REPEATED;
    }

    /** The specification's rules for telling three-level lists from the two-level lists of older writers. */
    private static boolean isWrapper(Shape list, Shape repeated) {
        return repeated.children().size() == 1
                && repeated.children().get(0).repetition() != Shape.Repetition.REPEATED
                && !repeated.name().equals("array")
                && !repeated.name().equals(list.name() + "_tuple");
    }

    private void map(Shape entry, Place parent) throws IOException {
        Shape key = entry.children().get(0);
        json.writeStartObject();
        repeat(entry, parent, place -> {
            json.writeFieldName(ValueText.of(
                    requireNonNull(key.type()),
                    leaves.get(place.leaf()).values().get(take(place.leaf()))));
            field(entry.children().get(1), place.after(key), false);
        });
        json.writeEndObject();
    }

    private interface Occurrence {
        void write(Place place) throws IOException;
    }

    private void repeat(Shape shape, Place parent, Occurrence occurrence) throws IOException {
        if (skipIfAbsent(shape, parent)) {
            return;
        }
        Place place = new Place(parent.leaf(), parent.repetition() + 1, parent.definition() + 1);
        IntList repetitions = leaves.get(place.leaf()).repetitions();
        do {
            occurrence.write(place);
        } while (next[place.leaf()] < repetitions.size()
                && repetitions.getInt(next[place.leaf()]) == place.repetition());
    }

    /** An absent field has one entry in each of its leaves. */
    private boolean skipIfAbsent(Shape shape, Place parent) {
        if (leaves.get(parent.leaf()).definitions().getInt(next[parent.leaf()]) > parent.definition()) {
            return false;
        }
        IntStream.range(parent.leaf(), parent.after(shape).leaf()).forEach(this::take);
        return true;
    }

    private int take(int leaf) {
        return Objects.checkIndex(next[leaf]++, leaves.get(leaf).values().size());
    }
}
