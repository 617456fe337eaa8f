package dev.pqlab.reader.format.stock;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.PqlabException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.Fetching;
import dev.pqlab.reader.decode.StoredType;
import dev.pqlab.reader.decode.ValueFormat;
import dev.pqlab.reader.format.avro.Datums;
import dev.pqlab.reader.format.parquet.ChunkMetadata;
import dev.pqlab.reader.format.parquet.Footer;
import dev.pqlab.reader.format.parquet.Leaf;
import dev.pqlab.reader.format.parquet.PageIndex;
import dev.pqlab.reader.format.parquet.ParquetColumns;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.RowBatch;
import dev.pqlab.reader.scan.RowCollector;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.avro.AvroReadSupport;
import org.apache.parquet.avro.AvroSchemaConverter;
import org.apache.parquet.avro.AvroWriteSupport;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * A Parquet file read record by record, on one thread, by AvroParquetReader. It verifies checksums, and the whole
 * filter is applied again to what the library lets through. What happens inside the library cannot be counted.
 */
public final class StockTable implements Table {
    private static final int RECORDS_PER_MORSEL = 16 * Batch.ROWS;

    private final CountedInput input;
    private final Ledger setup;
    private final Footer footer;

    public StockTable(CountedInput input, Ledger ledger) {
        this.input = input;
        setup = ledger.setup("label_requests");
        footer = Footer.read(input, Fetching.EXACT, setup);
    }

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
        Ledger ledger = scan.ledger().section();
        Stream.of(Counter.VALUES_READ, Counter.ACCESSES, Counter.VALUES_DECODED, Counter.ROWS_KEPT)
                .forEach(counter -> ledger.unobservable(null, counter));
        ledger.add(null, Counter.ROW_GROUPS_TOTAL, footer.rowGroups());
        Reading reading = new Reading(scan.spec(), ledger);
        return Iterators.generate(() -> reading.next(Math.min(RECORDS_PER_MORSEL, scan.rowsStillWanted())));
    }

    private <T> T library(Callable<T> call) {
        try {
            return call.call();
        } catch (PqlabException e) {
            throw e;
        } catch (Exception | LinkageError e) {
            Throwable root = e;
            while (root.getCause() != null && !(root instanceof PqlabException)) {
                root = root.getCause();
            }
            String problem =
                    String.valueOf(root.getMessage()).lines().findFirst().orElse("");
            throw problem.contains("checksum")
                    ? new DamagedDataException(input.location(), "a page is damaged: " + problem, e)
                    : new UnsupportedDataException(
                            input.location(),
                            "the stock reader cannot read it (" + problem + "); try --reader full",
                            e);
        }
    }

    @Override
    public void close() {
        input.close();
    }

    private final class Reading {
        private final ScanSpec spec;
        private final List<Leaf> leaves;
        /** For each of the leaves, its column in the table. */
        private final int[] sources;

        private final FileMap map;
        private final ParquetReader<GenericRecord> reader;
        private final List<RowBatch> matches = new ArrayList<>();
        private final RowCollector collector;
        private int rowGroup;
        private boolean ended;

        Reading(ScanSpec spec, Ledger ledger) {
            this.spec = spec;
            // The library cannot count records without reading a column.
            sources = spec.neededSlots().isEmpty()
                    ? new int[] {0}
                    : spec.neededSlots().stream()
                            .map(spec.sources()::get)
                            .sorted()
                            .toArray();
            leaves = Arrays.stream(sources).mapToObj(this::leafOf).toList();
            map = new FileMap(input, footer, leaves, setup, ledger);
            reader = library(() -> open(ledger));
            collector = new RowCollector(spec, schema().sources(), Batch.ROWS, batch -> {
                map.matched(batch);
                batch.detach(false);
                matches.add(batch);
            });
        }

        private Leaf leafOf(int source) {
            ParquetColumns.Source column = footer.columns().source(source);
            if (column.isNested() || source >= schema().size()) {
                throw new UnsupportedDataException(
                        input.location() + ", column " + column.column().name(),
                        "the stock reader does not take nested columns; try --reader full");
            }
            return column.leaves().get(0);
        }

        private ParquetReader<GenericRecord> open(Ledger ledger) throws IOException {
            ParquetConfiguration configuration = new PlainParquetConfiguration();
            configuration.setBoolean(AvroReadSupport.READ_INT96_AS_FIXED, true);
            configuration.set(
                    AvroWriteSupport.WRITE_FIXED_AS_INT96,
                    leaves.stream()
                            .filter(leaf -> leaf.stored().format() == ValueFormat.INT96)
                            .map(Leaf::name)
                            .collect(Collectors.joining(",")));
            String projection = new AvroSchemaConverter(configuration)
                    .convert(new MessageType(
                            "row", leaves.stream().<Type>map(Leaf::primitive).toList()))
                    .toString();
            configuration.set(AvroReadSupport.AVRO_REQUESTED_PROJECTION, projection);
            configuration.set("parquet.avro.read.schema", projection);
            LibraryFilter pushdown = new LibraryFilter(slot -> spec.isRowNumber(slot)
                    ? Optional.empty()
                    : Optional.of(leafOf(spec.sources().get(slot))));
            return AvroParquetReader.<GenericRecord>builder(new CountedInputFile(input, ledger, map), configuration)
                    .withDataModel(new GenericData())
                    .usePageChecksumVerification()
                    .useColumnIndexFilter(hasSoundIndexes(ledger))
                    .withFilter(pushdown.translate(spec.condition())
                            .map(FilterCompat::get)
                            .orElse(FilterCompat.NOOP))
                    .build();
        }

        /** The library would trust a damaged page index, so those that it could use are checked first, as setup. */
        private boolean hasSoundIndexes(Ledger ledger) {
            List<String> faults = new ArrayList<>();
            for (int rowGroup = 0; rowGroup < footer.rowGroups(); rowGroup++) {
                for (int slot : spec.filterSlots().stream().toArray()) {
                    ChunkMetadata chunk = new ChunkMetadata(
                            footer,
                            input.location(),
                            rowGroup,
                            leafOf(spec.sources().get(slot)));
                    chunk.columnIndex()
                            .ifPresent(part -> PageIndex.read(
                                    chunk,
                                    input.fetch(part, setup),
                                    input.fetch(chunk.offsetIndex().orElseThrow(), setup),
                                    fault -> faults.add(PageIndex.note(chunk, input.name(), fault))));
                }
            }
            faults.forEach(ledger::warn);
            return faults.isEmpty();
        }

        Optional<Morsel> next(long records) {
            if (ended) {
                return Optional.empty();
            }
            ended = library(() -> readSome(records));
            collector.flush();
            List<RowBatch> ready = List.copyOf(matches);
            matches.clear();
            return Optional.of(sink -> ready.forEach(batch -> sink.accept(batch.batch())));
        }

        /** Returns whether the file has ended. */
        private boolean readSome(long records) throws IOException {
            for (long count = 0; count < records; count++) {
                GenericRecord record = reader.read();
                if (record == null) {
                    reader.close();
                    return true;
                }
                long row = reader.getCurrentRowIndex();
                for (; row >= footer.endRow(rowGroup); rowGroup++) {
                    collector.flush();
                }
                collector.moveTo(row);
                for (int index = 0; index < sources.length; index++) {
                    FlatVector out = collector.field(sources[index]);
                    if (out != null) {
                        StoredType stored = leaves.get(index).stored();
                        Datums.append(record.get(index), stored.format(), stored.rebase(), out);
                    }
                }
                collector.endRow();
            }
            return false;
        }
    }
}
