package dev.pqlab.reader.companion;

import dev.pqlab.core.sql.Query;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.parquet.ParquetTable;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.nio.file.Files;
import java.util.Optional;

/** Sends a query to the copy of a file that is planned to cost it least. Planning is logged as the setup step {@code route}. */
public final class Routing {
    private static final String STEP = "route";

    private Routing() {}

    /**
     * A copy that the caller must close, or empty for the file itself. A query whose answer may depend on the order of
     * the rows always reads the file itself.
     */
    public static Optional<Table> cheapestCopy(Query query, CompanionShelf shelf, Scan scan) {
        boolean byOrder = query.scan().rowNumberSlot() >= 0 || query.limit() != Query.NO_LIMIT || query.offset() > 0;
        if (byOrder || !Files.exists(shelf.files().copy(1))) {
            return Optional.empty();
        }
        Ledger setup = scan.ledger().setup(STEP);
        Scan planning = new Scan(scan.spec(), scan.reader(), scan.workers(), null, setup);
        int cheapest = 0;
        long least = shelf.table().plannedBytes(planning);
        for (int number = 1; Files.exists(shelf.files().copy(number)); number++) {
            Optional<ParquetTable> opened = shelf.open(shelf.files().copy(number), "copy " + number, setup);
            if (opened.isPresent()) {
                try (ParquetTable copy = opened.get()) {
                    long planned = copy.plannedBytes(planning);
                    cheapest = planned < least ? number : cheapest;
                    least = Math.min(least, planned);
                }
            }
        }
        if (cheapest == 0) {
            return Optional.empty();
        }
        String what = "copy " + cheapest;
        return shelf.open(shelf.files().copy(cheapest), what, scan.ledger()).map(copy -> {
            shelf.note(what, "was used");
            scan.ledger().skip(Skip.ofFile(shelf.table().input().name(), Skip.Reason.OTHER_COPY));
            return copy;
        });
    }
}
