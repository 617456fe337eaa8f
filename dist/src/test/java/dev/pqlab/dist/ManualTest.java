package dev.pqlab.dist;

import static org.apache.iceberg.types.Types.NestedField.optional;

import dev.pqlab.testkit.DuckDb;
import dev.pqlab.testkit.ManualPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Follows each page of the manual, in a folder that the walk-through has filled. */
@Tag("slow")
class ManualTest {
    private static final Path DOCS = Shell.ROOT.resolve("docs");

    /** The first two are followed where servers are tested, and the third beforehand. The last runs the benchmarks. */
    private static final Set<String> ELSEWHERE = Set.of("remote.md", "spark.md", "walkthrough.md", "performance.md");

    @TempDir
    static Path walkedThrough;

    @BeforeAll
    static void followTheWalkThrough() throws Exception {
        follow("walkthrough.md", walkedThrough);
    }

    private static void follow(String page, Path folder) throws Exception {
        Shell shell = new Shell(
                folder,
                Map.of("PQLAB_JAR", Shell.ROOT.resolve("dist/target/pqlab.jar").toString()));
        new ManualPage(DOCS.resolve(page))
                .follow(folder, script -> shell.run(script).out());
    }

    static Stream<String> pages() {
        return Stream.of(DOCS.toFile().list())
                .filter(page -> page.endsWith(".md") && !ELSEWHERE.contains(page))
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyCommandWorksAndPrintsWhatIsShown(String page, @TempDir Path folder) throws Exception {
        if (!page.equals("library.md")) {
            FileUtils.copyDirectory(walkedThrough.toFile(), folder.toFile());
        }
        if (page.equals("table-formats.md")) {
            createIcebergTable(folder);
        }
        follow(page, folder);
    }

    /** What the page has Spark do, with the columns that its queries name. */
    private static void createIcebergTable(Path folder) throws SQLException, IOException {
        Schema schema = new Schema(
                optional(1, "date_key", Types.IntegerType.get()),
                optional(2, "product_key", Types.IntegerType.get()),
                optional(3, "store", Types.StringType.get()),
                optional(4, "channel", Types.StringType.get()),
                optional(5, "price", Types.DoubleType.get()));
        Table table = new HadoopTables()
                .create(schema, folder.resolve("warehouse/db/sales").toString());
        Path rows = folder.resolve("warehouse/db/sales/rows.parquet");
        String count = DuckDb.run(
                        "COPY (SELECT date_key::INT date_key, product_key::INT product_key, store, channel, price::DOUBLE price FROM %s) TO %s (FIELD_IDS {date_key: 1, product_key: 2, store: 3, channel: 4, price: 5}); SELECT count(*) FROM %2$s",
                        DuckDb.quoted(folder.resolve("shop/sales.parquet")), DuckDb.quoted(rows))
                .get(0);
        table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withPath(rows.toString())
                        .withFileSizeInBytes(Files.size(rows))
                        .withRecordCount(Long.parseLong(count))
                        .build())
                .commit();
    }
}
