package dev.pqlab.core.schema;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field of a nested column, as Parquet models it: only repetition makes lists, and only leaves hold values.
 *
 * @param type the type of a leaf; null for the other roles
 */
public record Shape(
        String name,
        Repetition repetition,
        Role role,
        List<Shape> children,
        @Nullable ColumnType type) implements Serializable {
    /** How often a field occurs in its parent. */
    public enum Repetition {
        REQUIRED,
        OPTIONAL,
        REPEATED
    }

    /** What a field stands for. A list or a map has one child, which is repeated. */
    public enum Role {
        LEAF,
        STRUCT,
        LIST,
        MAP
    }

    public static Shape leaf(String name, Repetition repetition, ColumnType type) {
        return new Shape(name, repetition, Role.LEAF, List.of(), type);
    }

    public static Shape group(String name, Repetition repetition, Role role, List<Shape> children) {
        return new Shape(name, repetition, role, List.copyOf(children), null);
    }

    /** A leaf, with the definition level at which it has a value. */
    public record Leaf(ColumnType type, int defined) {}

    /** The leaves from left to right, with levels counted from this field. */
    public List<Leaf> leaves() {
        int own = repetition == Repetition.REQUIRED ? 0 : 1;
        if (type != null) {
            return List.of(new Leaf(type, own));
        }
        return children.stream()
                .flatMap(child -> child.leaves().stream())
                .map(leaf -> new Leaf(leaf.type(), leaf.defined() + own))
                .toList();
    }

    String label() {
        return repetition == Repetition.REPEATED ? Role.LIST.name() : role.name();
    }
}
