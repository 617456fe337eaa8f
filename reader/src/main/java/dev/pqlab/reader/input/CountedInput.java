package dev.pqlab.reader.input;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.StoredFile;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Request;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/** A file whose every read is written to a ledger. Reads are positional, so threads may share it. */
public final class CountedInput implements AutoCloseable {
    /** Parts stop merging here, and no single part may be larger: a request lands in one array. */
    private static final long LARGEST_REQUEST = Integer.MAX_VALUE - 64;

    private final StoredFile file;
    private final String name;

    /** The name stands for the file in logs, which hold no paths. */
    public CountedInput(StoredFile file, String name) {
        this.file = file;
        this.name = name;
    }

    public String name() {
        return name;
    }

    public String location() {
        return file.location();
    }

    public long length() {
        return file.length();
    }

    public Slice fetch(Part part, Ledger ledger) {
        return requireNonNull(fetch(List.of(part), 0, Slice::allocate, ledger).get(part));
    }

    /** Fetches the end of the file, which itself says how many of its last bytes were needed. */
    public Slice fetchTail(int length, ToLongFunction<Slice> needed, Ledger ledger) {
        Slice tail = Slice.allocate(length);
        file.read(length() - length, tail.array(), 0, length);
        long used = Math.min(length, needed.applyAsLong(tail));
        ledger.request(new Request(
                name, length() - length, length, List.of(Part.ofFile(length() - used, used, Purpose.FOOTER))));
        return tail;
    }

    /** Fetches parts in order of offset, with one request for each series of them that are at most a gap apart. */
    public Map<Part, Slice> fetch(Collection<Part> parts, int gap, IntFunction<Slice> allocate, Ledger ledger) {
        parts.forEach(this::requireWithinFile);
        List<Part> sorted =
                parts.stream().sorted(Comparator.comparingLong(Part::offset)).toList();
        IdentityHashMap<Part, Slice> fetched = new IdentityHashMap<>();
        for (int first = 0; first < sorted.size(); ) {
            long start = sorted.get(first).offset();
            long end = sorted.get(first).end();
            int next = first + 1;
            for (;
                    next < sorted.size()
                            && sorted.get(next).offset() <= end + gap
                            && sorted.get(next).end() - start <= LARGEST_REQUEST;
                    next++) {
                end = Math.max(end, sorted.get(next).end());
            }
            Slice bytes = allocate.apply((int) (end - start));
            List<Part> merged = List.copyOf(sorted.subList(first, next));
            read(new Request(name, start, end - start, merged), bytes.array(), 0, ledger);
            merged.forEach(part -> fetched.put(part, bytes.slice(part.offset() - start, part.length())));
            first = next;
        }
        return fetched;
    }

    private void requireWithinFile(Part part) {
        String what = part.purpose().name().toLowerCase(Locale.ROOT)
                + (part.column() == null ? "" : " of column " + part.column());
        if (part.offset() < 0 || part.length() < 0 || part.length() > length() - part.offset()) {
            throw new DamagedDataException(
                    location(),
                    "the %s is said to be %d bytes at offset %d, in a file of %d bytes"
                            .formatted(what, part.length(), part.offset(), length()));
        }
        if (part.length() > LARGEST_REQUEST) {
            throw new UnsupportedDataException(
                    location(), "the " + what + " is over the limit of 2 GiB in one piece; use smaller row groups");
        }
    }

    void read(Request request, byte[] into, int offset, Ledger ledger) {
        if (request.length() > 0) {
            file.read(request.offset(), into, offset, (int) request.length());
            ledger.request(request);
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
