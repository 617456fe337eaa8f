package dev.pqlab.bench;

import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.query.QueryRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.generate.Datasets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** pqlab as a contender: from the SQL's text and an unopened file, with counting and checksums on. */
final class Pqlab {
    private Pqlab() {}

    /** Each row as its values with spaces between. */
    static List<String> rows(Path file, String sql) {
        return rows(List.of(file), sql);
    }

    static List<String> rows(List<Path> files, String sql) {
        List<String> rows = new ArrayList<>();
        new QueryRunner(TableOpener.local())
                .run(
                        SqlStatement.parse(sql),
                        files.stream().map(Snapshot::of).toList(),
                        ReaderProfile.FULL.engine(),
                        query -> encoded -> {
                            Batch batch = encoded.flat();
                            for (int row = 0; row < batch.size(); row++) {
                                StringJoiner line = new StringJoiner(" ");
                                for (int column = 0; column < batch.width(); column++) {
                                    FlatVector values = batch.column(column).flat();
                                    line.add(
                                            values.isNull(row)
                                                    ? null
                                                    : ValueText.of(
                                                            query.projections()
                                                                    .get(column)
                                                                    .type(),
                                                            values,
                                                            row));
                                }
                                rows.add(line.toString());
                            }
                        });
        return rows;
    }

    static Path meters(String name, int scale, Layout layout) {
        return Benchmarks.once(
                Benchmarks.DATA.resolve(name),
                file -> TableWriter.standard().write(Datasets.named("meters", scale), layout, file));
    }

    static Path rewritten(Path input, Layout layout, String name) {
        return Benchmarks.once(
                Benchmarks.DATA.resolve(name),
                file -> TableWriter.standard().write(TableOpener.local().rows(Snapshot.of(input)), layout, file));
    }
}
