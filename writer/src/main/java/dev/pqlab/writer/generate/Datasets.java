package dev.pqlab.writer.generate;

import dev.pqlab.core.error.Names;
import dev.pqlab.core.vector.BatchSource;
import java.util.Map;
import java.util.function.IntFunction;

/** The datasets that can be generated, by name. */
public final class Datasets {
    private static final Map<String, IntFunction<BatchSource>> BY_NAME = Map.of("meters", MeterReadings::new);

    private Datasets() {}

    public static BatchSource named(String name, int scale) {
        IntFunction<BatchSource> generator = BY_NAME.get(name);
        if (generator == null) {
            throw Names.unknown("dataset", name, BY_NAME.keySet());
        }
        return generator.apply(scale);
    }
}
