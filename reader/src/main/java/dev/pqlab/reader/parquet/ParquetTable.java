package dev.pqlab.reader.parquet;

import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.util.Iterator;
import java.util.Map;

/** A Parquet file, read by the vectorized scan. */
public record ParquetTable(CountedInput input, Footer footer) implements Table {
    @Override
    public Schema schema() {
        return footer.columns().schema();
    }

    @Override
    public long bytes() {
        return input.length();
    }

    @Override
    public long rows(Ledger ledger) {
        return footer.rows();
    }

    @Override
    public Iterator<Morsel> scan(Scan scan) {
        return new FileScan(input, footer, scan).morsels();
    }

    @Override
    public void close() {
        input.close();
    }

    @Override
    public Map<String, String> metadata() {
        return footer.keysAndValues();
    }

    /** About the bytes of data that a scan would fetch, from the metadata alone. */
    public long plannedBytes(Scan scan) {
        return new FileScan(input, footer, scan).plannedBytes();
    }
}
