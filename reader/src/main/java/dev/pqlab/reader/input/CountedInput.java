package dev.pqlab.reader.input;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.store.StoredFile;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.Fetching;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A file whose every read is written to a ledger. Reads are positional, so threads may share it.
 * @param name stands for the file in logs, which hold no paths
 * @param held all the file's bytes, if one request has fetched them. Reads are then served from them
 */
public record CountedInput(
        StoredFile file, String name, @Nullable ByteView held) implements AutoCloseable {
    /** Parts stop merging here, and no single part may be larger: a request lands in one array. */
    private static final long LARGEST_REQUEST = Integer.MAX_VALUE - 64;

    private static final int WORTH_A_THREAD = 128 << 10;

    public CountedInput(StoredFile file, String name) {
        this(file, name, null);
    }

    public String location() {
        return file.location();
    }

    public long length() {
        return file.length();
    }

    /** Fetches a part that cannot wait for any other. */
    public ByteView fetch(Part part, Ledger ledger) {
        Phase phase = switch (part.purpose()) {
            case FOOTER -> Phase.FOOTER;
            case BLOOM, DICTIONARY -> Phase.PROBE;
            case INDEX, DATA -> Phase.STREAM;
        };
        requireWithinFile(part);
        return fetch(new Request(name, part.offset(), part.length(), List.of(part), phase), ledger);
    }

    public ByteView fetch(Request request, Ledger ledger) {
        ByteView bytes = ByteView.allocate((int) request.length());
        read(request, bytes.array(), 0, ledger);
        return bytes;
    }

    /** Fetches the end of the file, which itself says how many of its last bytes were needed. */
    public ByteView fetchTail(int length, ToLongFunction<ByteView> needed, Ledger ledger) {
        ByteView tail = ByteView.allocate(length);
        file.read(length() - length, tail.array(), 0, length);
        long used = Math.min(length, needed.applyAsLong(tail));
        ledger.request(new Request(
                name,
                length() - length,
                length,
                List.of(Part.ofFile(length() - used, used, Purpose.FOOTER)),
                Phase.FOOTER));
        return tail;
    }

    /** One request for each series of parts that are at most a gap apart, in order of offset. */
    public List<Request> requestsFor(Collection<Part> parts, Phase phase, Fetching fetching) {
        long largest =
                fetching.largestMerge() == 0 ? LARGEST_REQUEST : Math.min(LARGEST_REQUEST, fetching.largestMerge());
        parts.forEach(this::requireWithinFile);
        List<Part> sorted = new ArrayList<>(parts);
        sorted.sort(Comparator.comparingLong(Part::offset));
        List<Request> requests = new ArrayList<>();
        for (int first = 0; first < sorted.size(); ) {
            long start = sorted.get(first).offset();
            long end = sorted.get(first).end();
            int next = first + 1;
            for (;
                    next < sorted.size()
                            && sorted.get(next).offset() <= end + fetching.mergeGap()
                            && sorted.get(next).end() - start <= largest;
                    next++) {
                end = Math.max(end, sorted.get(next).end());
            }
            requests.add(new Request(name, start, end - start, List.copyOf(sorted.subList(first, next)), phase));
            first = next;
        }
        return requests;
    }

    /**
     * Makes some requests. They are logged in order, and large ones are made at the same
     * time.
     */
    public Map<Part, ByteView> fetch(
            List<Request> requests, IntFunction<ByteView> allocate, Workers workers, Ledger ledger) {
        Map<Part, ByteView> fetched = new HashMap<>();
        List<Runnable> own = new ArrayList<>();
        List<Runnable> reads = new ArrayList<>(List.of(() -> own.forEach(Runnable::run)));
        for (Request request : requests) {
            ByteView bytes = allocate.apply((int) request.length());
            Ledger place = ledger.section();
            (bytes.length() < WORTH_A_THREAD || own.isEmpty() ? own : reads)
                    .add(() -> read(request, bytes.array(), 0, place));
            request.parts()
                    .forEach(part -> fetched.put(part, bytes.slice(part.offset() - request.offset(), part.length())));
        }
        workers.forEach(reads, Runnable::run);
        return fetched;
    }

    private void requireWithinFile(Part part) {
        if (part.offset() < 0 || part.length() < 0 || part.length() > length() - part.offset()) {
            throw new DamagedDataException(
                    location(),
                    "the %s is said to be %d bytes at offset %d, in a file of %d bytes"
                            .formatted(nameOf(part), part.length(), part.offset(), length()));
        }
        if (part.length() > LARGEST_REQUEST) {
            throw new UnsupportedDataException(
                    location(),
                    "the " + nameOf(part) + " is over the limit of 2 GiB in one piece; use smaller row groups");
        }
    }

    private static String nameOf(Part part) {
        return part.purpose().label() + (part.column() == null ? "" : " of column " + part.column());
    }

    void read(Request request, byte[] into, int offset, Ledger ledger) {
        if (held != null) {
            held.slice(request.offset(), request.length()).buffer().get(into, offset, (int) request.length());
            request.parts().forEach(part -> ledger.add(part.column(), Counter.BYTES_NEEDED, part.length()));
        } else if (request.length() > 0) {
            file.read(request.offset(), into, offset, (int) request.length());
            ledger.request(request);
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
