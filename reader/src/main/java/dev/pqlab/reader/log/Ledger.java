package dev.pqlab.reader.log;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where work is recorded as it happens, from any thread. A section takes its place in the order when it is opened,
 * not when it is filled, so the result does not depend on which thread was faster.
 */
public final class Ledger {
    /** Each entry adds itself to the totals once the read is over. */
    private final List<Consumer<Totals>> entries = new ArrayList<>();

    private final Map<Optional<String>, Map<Counter, Long>> counts = new HashMap<>();

    public Ledger section() {
        Ledger section = new Ledger();
        attach(section);
        return section;
    }

    /** Makes a ledger that has no place yet the next section of this one. */
    public void attach(Ledger section) {
        record(section::addTo);
    }

    /** A section whose requests are logged apart, under the name of a step such as {@code infer_types}. */
    public Ledger setup(String step) {
        Ledger section = new Ledger();
        record(totals -> {
            Trace apart = section.close();
            List<Request> requests = totals.setup.computeIfAbsent(step, unused -> new ArrayList<>());
            apart.setup().values().forEach(requests::addAll);
            requests.addAll(apart.requests());
        });
        return section;
    }

    public void request(Request request) {
        record(totals -> totals.add(request));
    }

    public void skip(Skip skip) {
        record(totals -> totals.skips.add(skip));
    }

    public void pages(PageMap pages) {
        record(totals -> totals.pages.add(pages));
    }

    public void note(String note) {
        record(totals -> totals.notes.add(note));
    }

    /** A note that says why something was not used. */
    public void warn(String note) {
        note(note);
        record(totals -> totals.warnings.add(note));
    }

    /** Adds a finished read that served this one, with a prefix to its columns' names. Its rows are not this one's rows.
     */
    public void include(Trace other, String prefix) {
        include(other, prefix, kind -> kind == Counter.Kind.WORK);
    }

    /** Adds a part of this read that was done elsewhere. */
    public void absorb(Trace part) {
        include(part, "", kind -> kind != Counter.Kind.OF_REQUESTS);
    }

    /** Adds the counters of some kinds, beside the ones that follow from the requests. */
    private void include(Trace other, String prefix, Predicate<Counter.Kind> added) {
        UnaryOperator<@Nullable String> renamed = column -> column == null ? null : prefix + column;
        other.setup().forEach((step, requests) -> requests.forEach(setup(step)::request));
        other.requests()
                .forEach(request -> request(new Request(
                        request.file(),
                        request.offset(),
                        request.length(),
                        request.parts().stream()
                                .map(part -> part.inColumn(renamed.apply(part.column())))
                                .toList(),
                        request.phase())));
        other.skips()
                .forEach(skip -> skip(new Skip(
                        skip.file(),
                        skip.rowGroup(),
                        renamed.apply(skip.column()),
                        skip.firstPage(),
                        skip.pages(),
                        skip.reason())));
        other.pages()
                .forEach(map -> pages(new PageMap(map.file(), map.rowGroup(), prefix + map.column(), map.fates())));
        other.notes().forEach(this::note);
        other.warnings().forEach(this::warn);
        for (Counter counter : Arrays.stream(Counter.values())
                .filter(each -> added.test(each.kind()))
                .toList()) {
            Long rest = other.total().get(counter);
            for (Map.Entry<String, Cost> column : other.columns().entrySet()) {
                Long own = column.getValue().get(counter);
                if (own != null) {
                    add(prefix + column.getKey(), counter, own);
                    rest = rest == null ? null : rest - own;
                } else if (Counter.OF_COLUMNS.contains(counter)) {
                    unobservable(prefix + column.getKey(), counter);
                }
            }
            if (rest == null) {
                unobservable(null, counter);
            } else {
                add(null, counter, rest);
            }
        }
    }

    /** Adds to a counter overall and, unless the column is null, for that column. */
    public synchronized void add(@Nullable String column, Counter counter, long amount) {
        counts.computeIfAbsent(Optional.ofNullable(column), unused -> new EnumMap<>(Counter.class))
                .merge(counter, amount, Long::sum);
    }

    /** Declares that some of what a counter counts cannot be seen, which makes it null. */
    public void unobservable(@Nullable String column, Counter counter) {
        record(totals -> {
            totals.overall.unobservable.add(counter);
            if (column != null) {
                totals.of(column).unobservable.add(counter);
            }
        });
    }

    /** Lets something that is still changing write itself here when the read is over. */
    public void atClose(Consumer<Ledger> write) {
        record(totals -> {
            Ledger late = new Ledger();
            write.accept(late);
            late.addTo(totals);
        });
    }

    private synchronized void record(Consumer<Totals> entry) {
        entries.add(entry);
    }

    private synchronized void addTo(Totals totals) {
        entries.forEach(entry -> entry.accept(totals));
        counts.forEach((column, amounts) ->
                amounts.forEach((counter, amount) -> totals.add(column.orElse(null), counter, amount)));
    }

    /** Call when no thread records any more. */
    public Trace close() {
        Totals totals = new Totals();
        addTo(totals);
        Map<String, Cost> columns = new LinkedHashMap<>();
        totals.columns.forEach(
                (name, tally) -> columns.put(name, tally.cost(Counter.OF_COLUMNS, totals.overall.unobservable)));
        return new Trace(
                totals.requests,
                totals.skips,
                totals.pages,
                columns,
                totals.overall.cost(EnumSet.allOf(Counter.class), Set.of()),
                totals.setup,
                List.copyOf(totals.notes),
                List.copyOf(totals.warnings));
    }

    private static final class Tally {
        private final Map<Counter, Long> counts = new EnumMap<>(Counter.class);
        private final Set<Counter> unobservable = EnumSet.noneOf(Counter.class);

        Cost cost(Collection<Counter> counters, Set<Counter> alsoUnobservable) {
            Map<Counter, Long> known = new EnumMap<>(Counter.class);
            for (Counter counter : counters) {
                if (!unobservable.contains(counter)
                        && (counts.containsKey(counter) || !alsoUnobservable.contains(counter))) {
                    known.put(counter, counts.getOrDefault(counter, 0L));
                }
            }
            return new Cost(known);
        }
    }

    private static final class Totals {
        private final List<Request> requests = new ArrayList<>();
        private final List<Skip> skips = new ArrayList<>();
        private final List<PageMap> pages = new ArrayList<>();
        private final Map<String, List<Request>> setup = new LinkedHashMap<>();
        private final Map<String, Tally> columns = new TreeMap<>();
        private final Set<String> notes = new LinkedHashSet<>();
        private final Set<String> warnings = new LinkedHashSet<>();
        private final Tally overall = new Tally();

        Tally of(String column) {
            return columns.computeIfAbsent(column, unused -> new Tally());
        }

        void add(@Nullable String column, Counter counter, long amount) {
            overall.counts.merge(counter, amount, Long::sum);
            if (column != null) {
                of(column).counts.merge(counter, amount, Long::sum);
            }
        }

        void add(Request request) {
            Request last = requests.isEmpty() ? null : requests.get(requests.size() - 1);
            long position = last != null && last.file().equals(request.file()) ? last.offset() + last.length() : 0;
            requests.add(request);
            add(null, Counter.REQUESTS, 1);
            add(null, Counter.SEEKS, request.offset() == position ? 0 : 1);
            add(null, Counter.BYTES_FETCHED, request.length());
            request.parts().forEach(part -> add(part.column(), Counter.BYTES_NEEDED, part.length()));
        }
    }
}
