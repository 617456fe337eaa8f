package dev.pqlab.analysis.advise.cost;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.advise.workload.Workload;
import dev.pqlab.core.io.AtomicFile;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Some or all row groups of a candidate, really written, for the real scan to read. The file is gone when closed. */
public final class TrialFile implements AutoCloseable {
    private final Lab lab;
    private final TableSample table;
    private final Path file;
    private final long[] columnBytes;
    private final int allGroups;

    /** For each row group in the file, how many of the candidate's it stands for. */
    private final double[] inflations;

    /** The bill of one scan, and its part for each column. */
    public record Itemized(Bill total, Map<String, Bill> columns) {}

    /** The rows are the sample's, perhaps with stand-ins for columns that nothing reads. */
    TrialFile(Lab lab, Arrangement arranged, Layout layout, Batch rows, double[] inflationOfGroup) {
        this.lab = lab;
        table = arranged.sample().table();
        file = lab.scratch().get();
        List<Arrangement.RowGroup> groups = arranged.rowGroups(layout);
        allGroups = groups.size();
        inflations = Arrays.stream(inflationOfGroup)
                .filter(inflation -> inflation > 0)
                .toArray();
        List<Arrangement.RowGroup> chosen = IntStream.range(0, allGroups)
                .filter(group -> inflationOfGroup[group] > 0)
                .mapToObj(groups::get)
                .toList();
        try {
            columnBytes = SampleWriter.write(
                    table,
                    SampleWriter.shrunk(layout, table.shrink()),
                    arranged.sortedBy(),
                    SampleWriter.pieces(arranged, rows, chosen),
                    AtomicFile.create(file),
                    lab.workers());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every row and column of the sample. */
    public static TrialFile whole(Lab lab, Arrangement arranged, Layout layout) {
        double[] once = new double[arranged.rowGroups(layout).size()];
        Arrays.fill(once, 1);
        return new TrialFile(lab, arranged, layout, arranged.sample().table().rows(), once);
    }

    /** The size that the whole table would have. */
    public long tableBytes() {
        long data = Arrays.stream(columnBytes).sum();
        return file.toFile().length() - data + Math.round((double) data * table.scale());
    }

    /** What each scan would do on the whole table. */
    public List<Itemized> scan(Workload workload) {
        return lab.forEachScan(
                workload, spec -> itemize(lab.trace(TableSource.of(file), spec, Lab.Depth.FETCH, Scan.Admission.ALL)));
    }

    List<Bill> bills(Workload workload) {
        return scan(workload).stream().map(Itemized::total).toList();
    }

    /** The bill of one scan, and the bytes that its matching rows alone take in the columns that it reads. */
    public record Drained(Bill bill, double floor) {}

    /** Runs each scan to its end. */
    public List<Drained> drain(Workload workload) {
        return lab.forEachScan(workload, spec -> {
            Trace trace = lab.trace(TableSource.of(file), spec, Lab.Depth.MATCH, Scan.Admission.ALL);
            double share =
                    requireNonNull(trace.total().get(Counter.ROWS_MATCHED)).doubleValue() / table.size();
            long bytes = table.columnsOf(spec).stream()
                    .mapToLong(column -> columnBytes[column])
                    .sum();
            return new Drained(itemize(trace).total(), share * (double) bytes * table.scale());
        });
    }

    private Itemized itemize(Trace trace) {
        Map<String, Bill> columns = new HashMap<>();
        Bill total = new Bill(0, 0, (double) allGroups * table.leaves());
        List<Request> footer = new ArrayList<>();
        for (Request request : trace.requests()) {
            Part main = request.mainPart();
            if (main.purpose() == Purpose.FOOTER) {
                footer.add(request);
                continue;
            }
            double inflation = inflations[main.rowGroup()];
            double bytes = (double) request.length();
            for (Part part : request.parts()) {
                // Values and their filters grow with the rows; there are as many indexes and dictionaries as in the
                // sample.
                double grown = (double) part.length()
                        * (part.purpose() == Purpose.DATA || part.purpose() == Purpose.BLOOM ? table.scale() : 1);
                bytes += grown - (double) part.length();
                columns.merge(
                        String.valueOf(part.column()),
                        new Bill(grown, 1.0 / request.parts().size(), 0).times(inflation),
                        Bill::plus);
            }
            total = total.plus(new Bill(bytes, 1, 0).times(inflation));
        }
        return new Itemized(total.plus(footerBill(footer)), columns);
    }

    /** The footer of all the row groups is as much longer as they are more. */
    private Bill footerBill(List<Request> requests) {
        if (inflations.length == allGroups) {
            return new Bill(
                    (double) requests.stream().mapToLong(Request::length).sum(), requests.size(), 0);
        }
        double length = (double) requests.stream()
                        .flatMap(request -> request.parts().stream())
                        .mapToLong(Part::length)
                        .sum()
                * allGroups
                / inflations.length;
        int guess = lab.reader().footerGuess();
        return length <= guess ? new Bill(guess, 1, 0) : new Bill(guess + length, 2, 0);
    }

    @Override
    public void close() {
        file.toFile().delete();
    }
}
