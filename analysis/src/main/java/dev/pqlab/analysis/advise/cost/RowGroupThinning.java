package dev.pqlab.analysis.advise.cost;

import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.scan.Scan;
import java.util.HashMap;
import java.util.Map;

/**
 * Lets one scan of a big table read ever fewer of the row groups that statistics leave it: all of the first eight, half
 * of the next sixteen, and so on. A selective scan is then measured whole, and any scan in logarithmic time.
 */
public final class RowGroupThinning implements Scan.Admission {
    private static final int READ_AT_EACH_STRIDE = 8;

    /** For each row group that is read, how many it stands for. */
    private final Map<Place, Integer> standsFor = new HashMap<>();

    private final Scan.Visit visit;
    private Place last = new Place("", -1);
    private int toPass;

    private record Place(String file, int rowGroup) {}

    /** The row groups that are let through are read, or only planned. */
    public RowGroupThinning(Scan.Visit visit) {
        this.visit = visit;
    }

    @Override
    public Scan.Visit visit(String file, int rowGroup, Ledger section) {
        boolean admitted = toPass-- == 0;
        if (admitted) {
            toPass = (1 << (standsFor.size() / READ_AT_EACH_STRIDE)) - 1;
            last = new Place(file, rowGroup);
        }
        standsFor.merge(last, 1, Integer::sum);
        return admitted ? visit : Scan.Visit.SKIP;
    }

    /** The bytes and requests of the scan, had it read them all. */
    public Bill whole(Trace trace) {
        return trace.requests().stream()
                .map(request -> new Bill((double) request.length(), 1, 0)
                        .times(standsFor.getOrDefault(
                                new Place(request.file(), request.mainPart().rowGroup()), 1)))
                .reduce(Bill.NOTHING, Bill::plus);
    }
}
