package dev.pqlab.reader.cost;

import dev.pqlab.reader.log.Request;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What some reads took. The figures are fractions where they are weighted or scaled from a sample.
 *
 * @param roundTrips the times that a read had to wait for storage before it knew what to ask for next
 * @param chunks the column chunks that the footers they opened describe
 */
public record Usage(double bytes, double requests, double roundTrips, double chunks) {
    public static final Usage NOTHING = new Usage(0, 0, 0, 0);

    /** Bytes and requests whose round trips are not known. Each request is taken for one. */
    public static Usage of(double bytes, double requests) {
        return new Usage(bytes, requests, requests, 0);
    }

    public static Usage ofChunks(double chunks) {
        return new Usage(0, 0, 0, chunks);
    }

    /** The usage of a read's requests, which are in the order of its log. */
    public static Usage of(List<Request> requests) {
        return of(requests, request -> (double) request.length(), request -> 1);
    }

    /** The same for requests that stand for others: each with some bytes, and so many times. */
    public static Usage of(List<Request> requests, ToDoubleFunction<Request> bytes, ToDoubleFunction<Request> times) {
        Usage total = NOTHING;
        Request last = null;
        for (Request request : requests) {
            int waits = last != null && request.isSentWith(last) ? 0 : 1;
            total = total.plus(
                    new Usage(bytes.applyAsDouble(request), 1, waits, 0).times(times.applyAsDouble(request)));
            last = request;
        }
        return total;
    }

    public Usage plus(Usage other) {
        return new Usage(
                bytes + other.bytes, requests + other.requests, roundTrips + other.roundTrips, chunks + other.chunks);
    }

    public Usage times(double factor) {
        return new Usage(bytes * factor, requests * factor, roundTrips * factor, chunks * factor);
    }

    public Usage meanWith(Usage other) {
        return plus(other).times(0.5);
    }
}
