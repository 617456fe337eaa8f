package dev.pqlab.analysis.config;

import dev.pqlab.writer.order.OrderKind;

/** A part of a YAML file that has a key for each {@link OrderKind}, beside its own. */
public interface TakesOrders {
    /** The class that the key's value is read as. */
    Class<?> typeFor(OrderKind kind);

    void add(OrderKind kind, Object value);
}
