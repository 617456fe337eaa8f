package dev.pqlab.writer.order;

import dev.pqlab.core.error.Labelled;

/** The orders that users ask for with one value. Each is a key of layout files and of grids, and an option of {@code write}. */
public enum OrderKind implements Labelled {
    SORT("by", String.class, "KEYS", "Sort by keys, written as after ORDER BY."),
    SHUFFLE("shuffle", Long.class, "SEED", "Shuffle the rows."),
    ZORDER("zorder", String.class, "KEYS", "Cluster the rows by several keys at once, along a Z-order curve."),
    HILBERT("hilbert", String.class, "KEYS", "The same along a Hilbert curve, which keeps close values closer.");

    /** How the name of a grid's layout starts. */
    public final String prefix;

    public final Class<?> valueType;
    public final String valueLabel;
    public final String help;

    OrderKind(String prefix, Class<?> valueType, String valueLabel, String help) {
        this.prefix = prefix;
        this.valueType = valueType;
        this.valueLabel = valueLabel;
        this.help = help;
    }

    public RowOrder of(Object value) {
        return switch (this) {
            case SORT -> new RowOrder.Sorted((String) value);
            case SHUFFLE -> new RowOrder.Shuffled((Long) value);
            case ZORDER -> new RowOrder.AlongCurve(Curve.Z_ORDER, (String) value);
            case HILBERT -> new RowOrder.AlongCurve(Curve.HILBERT, (String) value);
        };
    }
}
