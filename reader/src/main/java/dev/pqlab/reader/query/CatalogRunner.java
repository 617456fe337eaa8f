package dev.pqlab.reader.query;

import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.text.JavaValues;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.QueryResult;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.snapshot.Snapshots;
import dev.pqlab.reader.table.TableOpener;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a catalog's statements on this machine, and gives their rows as Java objects. */
public final class CatalogRunner implements Catalog.Runner {
    /** Called by the service loader. */
    public CatalogRunner() {}

    @Override
    public QueryResult run(
            SqlStatement statement, List<TableSource> sources, Engine engine, Consumer<List<@Nullable Object>> rows) {
        QueryRunner.Outcome outcome = new QueryRunner(TableOpener.local())
                .run(statement, new Snapshots().of(sources), engine, query -> {
                    Schema schema = query.resultSchema();
                    return batch -> JavaValues.forEachRow(schema, batch, rows);
                });
        return new QueryResult(outcome.query().resultSchema(), List.of(), outcome.trace());
    }
}
