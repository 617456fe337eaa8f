package dev.pqlab.analysis;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.AdviceFiles;
import dev.pqlab.analysis.advise.AdviceOnTables;
import dev.pqlab.analysis.advise.AdviceRequest;
import dev.pqlab.analysis.advise.AdviceRun;
import dev.pqlab.analysis.config.LayoutFiles;
import dev.pqlab.analysis.config.PriceFiles;
import dev.pqlab.analysis.config.Readers;
import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.ExperimentRun;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.analysis.explain.Explanation;
import dev.pqlab.analysis.inspect.Checkup;
import dev.pqlab.analysis.report.AdviceReport;
import dev.pqlab.analysis.report.FindingsPage;
import dev.pqlab.analysis.rewrite.Append;
import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.analysis.workload.WorkloadCosts;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.Dialect;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.history.QueryHistory;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.workload.ParsedHistory;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that join reading and writing, as the commands run them.
 *
 * @param overwrite whether a job may replace files that it would otherwise refuse to
 */
public record Workbench(Progress progress, boolean overwrite) {
    /** Shows no progress, and replaces nothing of the user's. */
    public static final Workbench STANDARD = new Workbench(Progress.NONE, false);

    /** A bundled reader by name, or another by the path of its YAML file. */
    public static ReaderProfile reader(String nameOrPath) {
        return Readers.load(nameOrPath, Path.of(""));
    }

    /** The layout in a layout file, which is of Parquet unless it names another format. */
    public static Layout layout(Path file) {
        return LayoutFiles.load(file, FileFormat.PARQUET);
    }

    /** Says for each of a statement's scans why it reads what it does. */
    public static List<Explanation> explain(Catalog catalog, SqlStatement statement, ReaderProfile reader) {
        List<Explanation> scans = new ArrayList<>();
        WorkloadCosts.of(
                        new ParsedHistory(QueryHistory.of(statement.sql(), Dialect.COMMON)),
                        catalog,
                        TableOpener.local(),
                        reader)
                .explain(cost -> {
                    scans.addAll(cost.scans());
                    cost.remarks().forEach(remark -> catalog.notes().accept(remark.text()));
                });
        return scans;
    }

    /** Says what is wrong with how a table is stored. The reader is null for a verdict that holds for any engine. */
    public static Checkup inspect(TableSource table, @Nullable ReaderProfile reader) {
        return Checkup.of(
                TableOpener.local(),
                Snapshot.of(table),
                reader == null ? null : reader.engine(),
                PriceFiles.forTableAt(table.path()),
                Set.of());
    }

    /** Writes a table in a layout, and names the copy once it has been read back and checked. Returns its rows. */
    public long rewrite(TableSource input, Layout layout, Path output) {
        return Rewrite.standard(progress).run(Snapshot.of(input), layout, output, overwrite);
    }

    /** Returns the new file, or the folder if the layout made several. */
    public Path append(TableSource input, Layout layout, Path folder) {
        List<Path> files = appendFiles(input, layout, folder);
        return files.size() == 1 ? files.get(0) : folder;
    }

    /** Adds a table to a folder as more files, once all of them have been checked. Returns those files. */
    public List<Path> appendFiles(TableSource input, Layout layout, Path folder) {
        return new Append(Rewrite.standard(progress)).run(Snapshot.of(input), layout, folder);
    }

    /** Runs an experiment, and leaves its files, logs and report in a folder. */
    public Findings run(Experiment experiment, Path folder) {
        Findings findings = ExperimentRun.run(experiment, folder, TableOpener.local(), progress, overwrite);
        new Destination(findings.report()).write(FindingsPage.html(findings));
        return findings;
    }

    /** Recommends a layout, and writes it with the report and the recipes beside it. */
    public Advice advise(AdviceRequest request) {
        Snapshot input = Snapshot.of(request.input());
        new AdviceFiles(request.output()).requireReplaceable(request, input, overwrite);
        return published(AdviceRun.advise(request, input, TableOpener.local(), progress));
    }

    /** The same for each of a request's other tables that matters. The request's output is a folder, and its input is ignored. */
    public AdviceOnTables adviseOnAll(AdviceRequest request) {
        return AdviceOnTables.of(request, TableOpener.local(), progress, overwrite, Workbench::published);
    }

    private static Advice published(Advice advice) {
        AdviceFiles files = new AdviceFiles(advice.request().output());
        files.write(advice);
        new Destination(files.report()).write(AdviceReport.html(advice));
        return advice;
    }
}
