package dev.pqlab.reader.scan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lazy iterators that take no element before it is asked for, as counted reads require. Streams do not promise that.
 */
public final class Iterators {
    private Iterators() {}

    /** The supplier's results up to its first empty one. */
    public static <T> Iterator<T> generate(Supplier<Optional<T>> supplier) {
        return new Iterator<>() {
            private @Nullable T next;
            private boolean ended;

            @Override
            public boolean hasNext() {
                if (next == null && !ended) {
                    next = supplier.get().orElse(null);
                    ended = next == null;
                }
                return next != null;
            }

            @Override
            public T next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                T result = requireNonNull(next);
                next = null;
                return result;
            }
        };
    }

    public static <T, R> Iterator<R> map(Iterator<T> inputs, Function<T, R> change) {
        return generate(() -> inputs.hasNext() ? Optional.of(change.apply(inputs.next())) : Optional.empty());
    }

    public static <T> Iterator<T> flatten(Iterator<? extends Iterator<T>> groups) {
        return generate(new Supplier<>() {
            private Iterator<T> group = Collections.emptyIterator();

            @Override
            public Optional<T> get() {
                while (!group.hasNext() && groups.hasNext()) {
                    group = groups.next();
                }
                return group.hasNext() ? Optional.of(group.next()) : Optional.empty();
            }
        });
    }

    /** The elements of an iterator that is not made until the first is asked for. */
    public static <T> Iterator<T> deferred(Supplier<Iterator<T>> elements) {
        return flatten(map(List.of(elements).iterator(), Supplier::get));
    }

    /** The elements of a list, letting go of each as it is handed out. */
    public static <T> Iterator<T> draining(List<? extends T> elements) {
        Deque<T> left = new ArrayDeque<>(elements);
        return generate(() -> Optional.ofNullable(left.poll()));
    }
}
