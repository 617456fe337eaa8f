package dev.pqlab.advisor;

import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.advisor.search.Samples;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.query.ScanRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.workload.ParsedHistory;
import dev.pqlab.reader.workload.TableWorkload;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.JavaRows;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A small table whose rows come in no useful order, sampled whole, and a workload on it. */
public record Events(TrialSetup setup, Samples samples, Workload workload) {
    public static final int ROWS = 60_000;

    private static final Schema SCHEMA = new Schema(Stream.of("day", "shop", "id", "amount")
            .map(name -> new Column(name, ColumnType.BIGINT, false))
            .toList());

    /** Each statement has a {@code %d} for a constant below 90, and runs with several of them. */
    public static Events of(Path folder, Set<Technique> techniques, Pricing pricing, String... statements) {
        Random random = new Random(1);
        List<List<Object>> rows = Stream.generate(() -> List.<Object>of(
                        random.nextInt(100), random.nextInt(100), random.nextLong(), random.nextInt(1 << 20)))
                .limit(ROWS)
                .toList();
        Path file = folder.resolve("t.parquet");
        Layout base = Layout.of(FileFormat.PARQUET);
        TableWriter.standard().write(new JavaRows(SCHEMA, rows), base, file);

        String sql = Stream.of(statements)
                .flatMap(statement -> random.ints(12, 0, 90).mapToObj(statement::formatted))
                .collect(Collectors.joining(";"));
        Workload workload = workloadOf(sql, file);
        TableOpener tables = TableOpener.local();
        TableSample table = TableSample.of(tables, tables.rows(Snapshot.of(file)), ROWS, Long.MAX_VALUE, 1);
        SplittableRandom draws = new SplittableRandom(1);
        return new Events(
                new TrialSetup(
                        tables,
                        ReaderProfile.of("test", techniques).engine(),
                        pricing,
                        base,
                        workload.slotsByWeight(table::columnsOf),
                        () -> folder.resolve(UUID.randomUUID() + ".parquet")),
                Samples.of(table, Samples.even(table, workload, draws), workload, draws, tables.workers()),
                workload);
    }

    public static Workload workloadOf(String sql, Path table) {
        Engine engine = ReaderProfile.FULL.engine();
        return TableWorkload.of(
                        ParsedHistory.of(sql, engine),
                        TableOpener.local(),
                        Snapshot.of(table),
                        List.of(),
                        Catalog.EMPTY,
                        engine,
                        1)
                .workload();
    }

    /** What the workload costs when the writer writes the whole table in a layout, and the scan reads that file. */
    public double realCost(Layout layout) {
        Path file = setup.scratch().get();
        TableWriter.standard().write(samples.whole().table().source(setup.workers()), layout, file);
        return setup.pricing()
                .of(workload.total(setup.forEachScan(
                        workload,
                        0,
                        spec -> Usage.of(setup.trace(Snapshot.of(file), spec, ScanRunner.Depth.MATCH, plan -> plan)
                                .requests()))));
    }
}
