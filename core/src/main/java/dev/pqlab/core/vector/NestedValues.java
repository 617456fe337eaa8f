package dev.pqlab.core.vector;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.schema.Value;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the {@link NestedEncoding} of one shape into trees, and back. A tree is null, a leaf's {@link Value}, or a list: of a
 * list's elements, of a struct's fields, or of a map's entries, each a list of key and value. So it is the same however
 * a file stores its lists. One thread's own.
 */
public final class NestedValues {
    private final List<Shape.Leaf> leaves;
    private final Node root;
    /** For each leaf, its next entry and its next value in a read. */
    private final int[] next;

    private final int[] nextValue;
    private final List<NestedEncoding.Entries> entries;
    private final NestedEncoding built = new NestedEncoding();

    /**
     * A field, with its leaves and the levels at which it is present.
     *
     * @param transparent whether each occurrence stands for its only child, as a list does for its repeated group
     */
    private record Node(
            Shape shape,
            List<Node> children,
            int firstLeaf,
            int endLeaf,
            int repetition,
            int definition,
            boolean transparent) {
        static Node of(Shape shape, int firstLeaf, int parentRepetition, int parentDefinition, boolean wrapper) {
            int repetition = parentRepetition + (shape.repetition() == Shape.Repetition.REPEATED ? 1 : 0);
            int definition = parentDefinition + (shape.repetition() == Shape.Repetition.REQUIRED ? 0 : 1);
            List<Node> children = new ArrayList<>();
            int endLeaf = shape.type() == null ? firstLeaf : firstLeaf + 1;
            for (Shape child : shape.children()) {
                children.add(of(child, endLeaf, repetition, definition, shape.wrapsElement()));
                endLeaf = children.get(children.size() - 1).endLeaf();
            }
            boolean collection = shape.role() == Shape.Role.LIST || shape.role() == Shape.Role.MAP;
            return new Node(shape, children, firstLeaf, endLeaf, repetition, definition, wrapper || collection);
        }

        boolean repeats() {
            return shape.repetition() == Shape.Repetition.REPEATED;
        }
    }

    public NestedValues(Shape shape) {
        leaves = shape.leaves();
        root = Node.of(shape, 0, 0, 0, false);
        next = new int[leaves.size()];
        nextValue = new int[leaves.size()];
        entries = NestedEncoding.emptyEntries(leaves);
    }

    /** The items of a tree that is a list. */
    public static List<?> items(Object tree) {
        return (List<?>) tree;
    }

    /** The tree of a row that is not null. */
    public Object read(BytesVector slices, int row) {
        Arrays.fill(next, 0);
        Arrays.fill(nextValue, 0);
        entries.forEach(NestedEncoding.Entries::clear);
        try {
            NestedEncoding.read(leaves, slices, row, entries);
            return requireNonNull(field(root));
        } catch (IndexOutOfBoundsException e) {
            throw new DamagedDataException(
                    "column " + root.shape().name(), "the levels of its leaves do not agree with each other", e);
        }
    }

    private @Nullable Object field(Node node) {
        int leaf = node.firstLeaf();
        if (node.shape().repetition() != Shape.Repetition.REQUIRED
                && entries.get(leaf).definitions().getInt(next[leaf]) < node.definition()) {
            // An absent field has one entry in each of its leaves.
            IntStream.range(leaf, node.endLeaf()).forEach(this::take);
            return node.repeats() ? List.of() : null;
        }
        if (!node.repeats()) {
            return occurrence(node);
        }
        List<@Nullable Object> items = new ArrayList<>();
        IntList repetitions = entries.get(leaf).repetitions();
        do {
            items.add(occurrence(node));
        } while (next[leaf] < repetitions.size() && repetitions.getInt(next[leaf]) == node.repetition());
        return items;
    }

    private @Nullable Object occurrence(Node node) {
        if (node.children().isEmpty()) {
            int value = take(node.firstLeaf());
            return value < 0 ? null : entries.get(node.firstLeaf()).values().get(value);
        }
        if (node.transparent()) {
            return field(node.children().get(0));
        }
        List<@Nullable Object> fields = new ArrayList<>(node.children().size());
        node.children().forEach(child -> fields.add(field(child)));
        return fields;
    }

    /** Passes a leaf's next entry, and returns the place of its value, or -1. */
    private int take(int leaf) {
        return entries.get(leaf).definitions().getInt(next[leaf]++)
                        == leaves.get(leaf).defined()
                ? nextValue[leaf]++
                : -1;
    }

    /** Appends a tree that is not null as one row. */
    public void append(Object tree, BytesVector out) {
        entries.forEach(NestedEncoding.Entries::clear);
        addField(root, tree, 0);
        entries.forEach(built::add);
        built.moveTo(out);
    }

    private void addField(Node node, @Nullable Object tree, int repetition) {
        if (tree == null || (node.repeats() && items(tree).isEmpty())) {
            entries.subList(node.firstLeaf(), node.endLeaf())
                    .forEach(leaf -> leaf.add(repetition, node.definition() - 1));
        } else if (node.repeats()) {
            int level = repetition;
            for (Object item : items(tree)) {
                addOccurrence(node, item, level);
                level = node.repetition();
            }
        } else {
            addOccurrence(node, tree, repetition);
        }
    }

    private void addOccurrence(Node node, @Nullable Object tree, int repetition) {
        if (node.transparent()) {
            addField(node.children().get(0), tree, repetition);
        } else if (tree instanceof Value value) {
            entries.get(node.firstLeaf()).add(repetition, node.definition());
            entries.get(node.firstLeaf()).values().append(value);
        } else {
            List<?> fields = items(requireNonNull(tree));
            for (int index = 0; index < fields.size(); index++) {
                addField(node.children().get(index), fields.get(index), repetition);
            }
        }
    }
}
