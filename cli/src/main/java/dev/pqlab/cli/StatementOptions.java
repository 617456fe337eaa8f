package dev.pqlab.cli;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.workload.ParsedHistory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The statements to run, their tables and the reader. */
public final class StatementOptions {
    /** What the JVM puts for bytes of the command line that the locale cannot decode. */
    private static final char UNDECODABLE = (char) 0xFFFD;

    @Parameters(
            arity = "0..1",
            paramLabel = "SQL",
            description = "One or more SELECT statements, separated by semicolons.")
    private @Nullable String sql;

    @Option(names = "--file", paramLabel = "FILE", description = "Take the statements from a UTF-8 file.")
    private @Nullable Path file;

    @Option(
            names = "--table",
            paramLabel = "NAME=PATH",
            description = "Give a name to a file or folder. FROM 'path' needs none.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--reader",
            paramLabel = "READER",
            completionCandidates = Choices.OfReader.class,
            description =
                    "Whose reading to count: ${COMPLETION-CANDIDATES}, or a YAML file. The default is full, which skips all that it can.")
    private String reader = ReaderProfile.FULL.name();

    /** For statements that must be run. */
    public List<SqlStatement> statements() {
        return file == null ? SqlStatement.parseAll(text()) : SqlStatement.read(file());
    }

    /** For statements that need only be scanned. */
    ParsedHistory workload(Engine engine) {
        return file == null ? ParsedHistory.of(text(), engine) : ParsedHistory.read(file(), engine);
    }

    private Path file() {
        if (sql != null || file == null) {
            throw new BadRequestException("give either the SQL or --file");
        }
        return file;
    }

    private String text() {
        if (sql == null) {
            throw new BadRequestException("give either the SQL or --file");
        }
        if (sql.indexOf(UNDECODABLE) >= 0) {
            throw new BadRequestException(
                    "the SQL has characters that this locale cannot pass on; put it in a UTF-8 file and use --file");
        }
        if (sql.matches("[^\\s;]+\\.\\w+")) {
            throw new BadRequestException(
                    sql + " is a file's name, not SQL; use --file for a file of SQL, or write \"SELECT * FROM '" + sql
                            + "' LIMIT 5\"");
        }
        return sql;
    }

    public Catalog catalog(CsvOptions csv, Console console) {
        return new Catalog(TableOptions.named(tables), csv, console::note);
    }

    public ReaderProfile reader() {
        return Workbench.reader(reader);
    }
}
