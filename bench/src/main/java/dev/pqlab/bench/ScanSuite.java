package dev.pqlab.bench;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;

/** Whole scans of unsorted TPC-H lineitem, as three writers store it by default. */
final class ScanSuite {
    private static final String HARDWOOD_JAVA = "HARDWOOD_JAVA_HOME";

    private ScanSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        String javaHome = System.getenv(HARDWOOD_JAVA);
        Map<String, Path> files = files(duck);
        Benchmarks.heading(
                "Query", "Writer", "pqlab (ms)", "DuckDB (ms)", "Against DuckDB", "Hardwood", "parquet-avro");
        List<Ratios> means = Stream.generate(Ratios::new).limit(3).toList();
        try (PeerProcess hardwood = javaHome == null ? null : PeerProcess.hardwood(javaHome);
                PeerProcess avro = PeerProcess.parquetAvro()) {
            for (HandScan scan : HandScan.values()) {
                for (Map.Entry<String, Path> writer : files.entrySet()) {
                    Path file = writer.getValue();
                    String onFile = DuckDbPeer.on(file, scan.sql());
                    List<Callable<List<String>>> contenders = new ArrayList<>();
                    contenders.add(() -> Pqlab.rows(file, scan.sql()));
                    contenders.add(() -> duck.rows(onFile));
                    if (hardwood != null) {
                        contenders.add(() -> hardwood.rows(scan.name(), file));
                    }
                    // It takes seconds for each run, so it reads only its own library's file.
                    boolean withAvro = writer.getKey().equals("parquet-java");
                    if (withAvro) {
                        contenders.add(() -> avro.rows(scan.name(), file));
                    }
                    double[] millis = Race.medians(contenders);
                    Benchmarks.row(
                            scan.label(),
                            writer.getKey(),
                            Benchmarks.millis(millis[0]),
                            Benchmarks.millis(millis[1]),
                            means.get(0).add(millis[0], millis[1]),
                            hardwood == null ? "-" : means.get(1).add(millis[0], millis[2]),
                            withAvro ? means.get(2).add(millis[0], millis[millis.length - 1]) : "-");
                }
            }
        }
        Benchmarks.row(
                "geometric mean",
                "",
                "",
                "",
                means.get(0).mean(),
                means.get(1).mean(),
                means.get(2).mean());
        if (javaHome == null) {
            System.out.println("\nHardwood was not run: set " + HARDWOOD_JAVA + " to a JDK 21 or later.");
        }
    }

    /** Lineitem with two more columns, each null in a fifth of the rows. */
    static Map<String, Path> files(DuckDbPeer duck) throws Exception {
        String rows = "SELECT *, CASE WHEN hash(l_orderkey, l_linenumber) % 5 > 0 THEN l_quantity END l_returned,"
                + " CASE WHEN hash(l_linenumber, l_partkey) % 5 > 0 THEN l_extendedprice END l_refund FROM "
                + DuckDbPeer.quoted(RewriteSuite.lineitem(1));
        Path byDuckDb = Benchmarks.once(
                Benchmarks.DATA.resolve("scans-duckdb.parquet"),
                file -> duck.execute("COPY (" + rows + ") TO " + DuckDbPeer.quoted(file) + " (FORMAT parquet)"));
        Map<String, Path> files = new LinkedHashMap<>();
        files.put("pqlab", Pqlab.rewritten(byDuckDb, Layout.of(FileFormat.PARQUET), "scans-pqlab.parquet"));
        files.put("DuckDB", byDuckDb);
        files.put(
                "parquet-java",
                Benchmarks.once(Benchmarks.DATA.resolve("scans-parquet-java.parquet"), file -> copy(byDuckDb, file)));
        return files;
    }

    private static void copy(Path from, Path to) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(from))) {
            MessageType schema = reader.getFileMetaData().getSchema();
            try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(to))
                    .withConf(new PlainParquetConfiguration())
                    .withType(schema)
                    .withCompressionCodec(CompressionCodecName.SNAPPY)
                    .build()) {
                for (PageReadStore pages = reader.readNextRowGroup();
                        pages != null;
                        pages = reader.readNextRowGroup()) {
                    RecordReader<Group> records = new ColumnIOFactory()
                            .getColumnIO(schema)
                            .getRecordReader(pages, new GroupRecordConverter(schema));
                    for (long row = 0; row < pages.getRowCount(); row++) {
                        writer.write(records.read());
                    }
                }
            }
        }
    }
}
