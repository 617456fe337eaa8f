package dev.pqlab.reader.companion;

import dev.pqlab.core.sql.Query;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.format.parquet.ParquetTable;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Sends a query to the copy of a file that is planned to cost it least. Planning is logged as the setup step {@code route}. */
public final class Routing {
    private static final String STEP = "route";

    private Routing() {}

    /**
     * A copy that the caller must close, or empty for the file itself. A query whose answer may depend on the order of
     * the rows always reads the file itself.
     */
    public static Optional<Table> cheapestCopy(Query query, FreshCompanions companions, Scan scan) {
        boolean byOrder = query.scan().rowNumberSlot() >= 0 || query.limit() != Query.NO_LIMIT || query.offset() > 0;
        if (byOrder || !FileCalls.info(companions.files().copy(1)).exists()) {
            return Optional.empty();
        }
        Ledger setup = scan.ledger().setup(STEP);
        Scan planning = new Scan(scan.spec(), scan.engine(), scan.workers(), null, setup);
        List<Integer> numbers = new ArrayList<>(List.of(0));
        List<Usage> planned = new ArrayList<>(List.of(companions.table().plannedPages(planning)));
        for (int number = 1; FileCalls.info(companions.files().copy(number)).exists(); number++) {
            Optional<ParquetTable> opened = companions.open(companions.files().copy(number), "copy " + number, setup);
            if (opened.isPresent()) {
                try (ParquetTable copy = opened.get()) {
                    numbers.add(number);
                    planned.add(copy.plannedPages(planning));
                }
            }
        }
        int cheapest = numbers.get(Pricing.BYTES_ALONE.cheapest(planned));
        if (cheapest == 0) {
            return Optional.empty();
        }
        String what = "copy " + cheapest;
        return companions
                .open(companions.files().copy(cheapest), what, scan.ledger())
                .map(copy -> {
                    companions.noteUsed(what);
                    scan.ledger().skip(Skip.ofFile(companions.table().input().name(), Skip.Reason.OTHER_COPY));
                    return copy;
                });
    }
}
