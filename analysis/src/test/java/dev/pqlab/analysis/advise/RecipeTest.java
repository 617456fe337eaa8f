package dev.pqlab.analysis.advise;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pqlab.advisor.recipe.KnownEngine;
import dev.pqlab.advisor.recipe.Recipe;
import dev.pqlab.advisor.recipe.RecipeWriter;
import dev.pqlab.advisor.recipe.Recipes;
import dev.pqlab.advisor.search.OrderTerm;
import dev.pqlab.advisor.search.SqlOrder;
import dev.pqlab.analysis.Workbench;
import dev.pqlab.analysis.config.Readers;
import dev.pqlab.analysis.document.OutputFormat;
import dev.pqlab.analysis.report.AdviceReport;
import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.PartitionKey;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever the input, DuckDB's run of a recipe writes the rows that pqlab reads in it. */
class RecipeTest {
    private static final RecipeWriter DUCKDB = KnownEngine.DUCKDB.recipeWriter().orElseThrow();
    private static final RecipeWriter SPARK = KnownEngine.SPARK.recipeWriter().orElseThrow();
    static final Recipe BY_N = sortedBy("n");

    @TempDir
    Path folder;

    static Recipe sortedBy(String column) {
        Layout layout = Layout.of(FileFormat.PARQUET).withCodec(Codec.ZSTD).withRowGroupRows(2048);
        OrderTerm key = OrderTerm.column(0, new Column(column, ColumnType.BIGINT, true));
        return new Recipe(new SqlOrder(null, List.of(key)), Map.of(DUCKDB, layout, SPARK, layout), Map.of());
    }

    private AdviceRequest request(TableSource input, int weight, int replicas) throws IOException {
        return new AdviceRequest(
                input,
                Files.writeString(folder.resolve("w.sql"), "-- weight: " + weight + "\nSELECT n FROM t WHERE n > 90"),
                List.of(),
                Map.of(),
                new AdviceRequest.Goal(ReaderProfile.EARLY, 0, Codec.ZSTD, replicas),
                null,
                1,
                files().layout());
    }

    private Recipes recipesOf(TableSource input, ReaderProfile reader) {
        return new Recipes(
                TableOpener.local(),
                TableOpener.local().rows(Snapshot.of(input)),
                reader.engine(),
                Readers::engineOf,
                files().inputCopy(input.path()));
    }

    private AdviceFiles files() {
        return new AdviceFiles(folder.resolve("layout.yaml"));
    }

    /** Leaves pqlab's rows where a recipe looks for a copy, follows the recipe, and returns its text. */
    private String follow(TableSource input) throws Exception {
        Recipes sql = recipesOf(input, ReaderProfile.EARLY);
        Path copy = folder.resolve("layout-input.parquet");
        Rewrite.standard(Progress.NONE).run(Snapshot.of(input), Layout.of(FileFormat.PARQUET), copy, false);

        String recipe = sql.text(DUCKDB, BY_N, files().table(DUCKDB, input.path()));
        DuckDb.run(recipe);
        DuckDb.assertSameValues(files().table(DUCKDB, input.path()), copy);
        if (!sql.objections().containsKey(SPARK)) {
            assertThat(sql.text(SPARK, BY_N, files().table(SPARK, input.path())).contains(copy.toString()))
                    .isEqualTo(recipe.contains(copy.toString()));
        }
        return recipe;
    }

    /** Each file has rows of its own. One named wide holds its numbers in another type. */
    private void write(String file) throws Exception {
        Path path = folder.resolve(file);
        Files.createDirectories(path.getParent());
        DuckDb.run(
                "COPY (SELECT (hash(i, '%s') %% 97)::%s n FROM range(500) r(i)) TO '%s' (FORMAT parquet, CODEC uncompressed)",
                file, file.contains("wide") ? "FLOAT" : "INT", path);
    }

    @ParameterizedTest
    @CsvSource({
        "n=5/a.parquet, n=5/a.parquet, false",
        "a[1].parquet, a[1].parquet a1.parquet, false",
        "t*, t*/a.parquet t2/a.parquet, false",
        "t, t/a.parquet t/_temporary/b.parquet t/.old/c.parquet, false",
        "t, t/k=1/z=a%2Bb%3Ac/a.parquet t/k=__HIVE_DEFAULT_PARTITION__/z=007/a.parquet, false",
        "t, t/k=1e3/a.parquet t/k=0x10/a.parquet, false",
        "t, t/k=2024-03-31%2010%3A00%3A00/z=13.50/a.parquet t/k=2024-03-31%2011%3A00%3A00/z=9.00/a.parquet, false",
        "t, t/k=1/000000_0 t/k=2/a.parquet, false",
        "_a.parquet, _a.parquet, true",
        "a\\b, a\\b/a.parquet, true",
        "t, t/a.parquet t/a.parquet.bak, true",
        "t, t/a.parquet t/b.parq, true",
        "t, t/a.parquet t/old/b.parquet, true",
        "t, t/a.parquet t/wide.parquet, true",
        "t, t/k=1/a.parquet t/b.parquet, true"
    })
    void onlyPlainParquetIsReadWhereItLies(String input, String files, boolean copied) throws Exception {
        for (String file : files.split(" ")) {
            write(file);
        }
        assertThat(follow(TableSource.of(folder.resolve(input))).contains("pqlab write"))
                .isEqualTo(copied);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "\"a,\"\"\\\"|1.50|2024-03-31 10:00:00|false",
                "NA|NA|2024-03-31T10:00:00+02:00|false",
                "\"\"|1e3|2024-03-31|true",
                "a|\"1,234.5\"|2024-03-31|true",
                "a|1|13/04/2024|true",
                "a|1|2024-03-31 02:05:09 PM|true",
                "a|1|2024-03-31 14:05:09 +0200|true",
                "~ \"b\"~|1|2024-03-31|true",
                "a|1|~2024-03-31\r~|true",
                "a|1|2024-03-31 10:00:00.123456789|true"
            })
    void onlyPlainCsvIsReadWhereItLies(String text, String number, String moment, boolean copied) throws Exception {
        Path csv = Files.writeString(
                folder.resolve("t.csv"),
                IntStream.range(0, 500)
                        .mapToObj(row ->
                                String.join(",", row % 9 == 0 ? "NA" : "" + row % 97, text, number, moment) + "\n")
                        .collect(Collectors.joining("", "n,it's,v,w\n", "")));

        assertThat(follow(TableSource.of(csv)).contains("pqlab write")).isEqualTo(copied);
    }

    @ParameterizedTest
    @CsvSource({
        "t, t/n=1/a.parquet t/n=2/a.parquet, may not find the same rows, may not find the same rows",
        "t, t/k=null/a.parquet t/k=x/a.parquet, may not find the same rows, may not find the same rows",
        "n=5/t, n=5/t/k=1/a.parquet, may not find the same rows, may not find the same rows",
        "t, t/k=a[1]/a.parquet, may not find the same rows, may not find the same rows",
        "t, t/k=a+b/a.parquet, name of the folder k=a+b, none",
        "t, t/k=a%20b/a.parquet, none, name of the folder k=a%20b"
    })
    void foldersThatAnEngineWouldNotKeepWithholdItsRecipe(String input, String files, String duckDb, String spark)
            throws Exception {
        for (String file : files.split(" ")) {
            write(file);
        }
        Map<RecipeWriter, String> objections = recipesOf(TableSource.of(folder.resolve(input)), ReaderProfile.EARLY)
                .objections();

        assertThat(objections.getOrDefault(DUCKDB, "none")).contains(duckDb);
        assertThat(objections.getOrDefault(SPARK, "none")).contains(spark);
    }

    @Test
    void duckDbKeepsTheFoldersAndReplacesTheLastOneAlone() throws Exception {
        for (String file : List.of("k=9/a", "k=10/a", "k=10/b", "k=07/a")) {
            write("t/" + file + ".parquet");
        }
        Recipes sql = recipesOf(TableSource.of(folder.resolve("t")), ReaderProfile.EARLY);
        Layout layout = BY_N.layouts().get(DUCKDB).partitionedBy(List.of(PartitionKey.of("k")));
        Recipe recipe = new Recipe(BY_N.order(), Map.of(DUCKDB, layout), Map.of());
        Path output = folder.resolve("it's");
        DuckDb.run(sql.text(DUCKDB, recipe, output));
        Files.copy(output.resolve("k=9/data_0.parquet"), output.resolve("k=10/earlier.parquet"));
        DuckDb.run(sql.partitionText(DUCKDB, recipe, output));
        DuckDb.run(sql.partitionText(DUCKDB, recipe, folder.resolve("t")));

        assertThat(sql.ownWriter()).contains(DUCKDB);
        String partitions = """
                SELECT concat_ws(' ', k, count(*), count(DISTINCT filename), list(n ORDER BY file_row_number) = list(n ORDER BY n))
                FROM read_parquet(%s, hive_types_autocast = false) GROUP BY k ORDER BY k""";
        assertThat(DuckDb.run(partitions, DuckDb.quoted(output.resolve("*/*"))))
                .containsExactly("07 500 1 true", "10 1000 1 true", "9 500 1 true");
        assertThat(DuckDb.run(partitions, DuckDb.quoted(folder.resolve("t/*/*"))))
                .containsExactly("07 500 1 false", "10 1000 1 true", "9 500 1 false");
    }

    @Test
    void aLinkWithinAFolderCountsAsPqlabCountsIt() throws Exception {
        write("t/one/a.parquet");
        Files.createSymbolicLink(folder.resolve("t/two"), folder.resolve("t/one"));

        follow(TableSource.of(folder.resolve("t")));
    }

    @Test
    void aCsvFileWithOptionsIsReadFromACopy() throws Exception {
        Path csv = Files.writeString(
                folder.resolve("it's.csv"),
                IntStream.range(0, 500)
                        .mapToObj(row -> (row % 9 == 0 ? -999 : row % 97) + ";1.234;03/04/2024\n")
                        .collect(Collectors.joining("", "n;amount;day\n", "12345;617.000;\n")));
        CsvOptions options = CsvOptions.builder()
                .skipFooter(1)
                .decimalMark(',')
                .dayFirst(true)
                .nullWords(Set.of("-999"))
                .build();

        assertThat(follow(new TableSource(csv, options, note -> {})))
                .contains("pqlab write '%1$s/it'\\''s.csv' '%1$s/layout-input.parquet' <the CSV options"
                        .formatted(folder));
        assertThat(DuckDb.run(
                        "SELECT concat_ws(' ', count(*), count(n), max(amount), max(day)) FROM '%s'",
                        folder.resolve("layout-advised.parquet")))
                .containsExactly("500 444 1234 2024-04-03");
    }

    @Test
    void aWithheldRecipeIsExplainedEverywhereAndLeavesNoFile() throws Exception {
        Path input = DeclaredFile.write(
                folder.resolve("t.parquet"), "optional fixed_len_byte_array(21) c (DECIMAL(50,0));", Map.of());
        Files.writeString(files().recipe(DUCKDB), "-- of earlier advice, and edited");
        Advice advice = new Workbench(Progress.NONE, true).advise(request(TableSource.of(input), 1_000_000, 1));
        StringWriter text = new StringWriter();
        StringWriter json = new StringWriter();
        AdviceReport.inDetail(advice).print(OutputFormat.TABLE, text);
        AdviceReport.of(advice).print(OutputFormat.JSON, json);

        String cause = "DuckDB would not keep column c, which is DECIMAL(50,0).";
        assertThat(List.of(text.toString(), Files.readString(files().report())))
                .allSatisfy(shown -> assertThat(shown)
                        .contains("No DuckDB recipe", "No Spark SQL recipe", cause, "pqlab write --layout")
                        .doesNotContain("COPY", "CREATE TABLE", "duckdb.sql", "spark.sql"));
        JsonNode answer = new ObjectMapper().readTree(json.toString());
        assertThat(answer.at("/recipes_withheld/duckdb").asText()).isEqualTo(cause);
        assertThat(answer.get("recipe_keeps").isNull()).isTrue();
        assertThat(files().recipe(DUCKDB)).doesNotExist();
        assertThat(files().recipe(SPARK)).doesNotExist();
    }

    @Test
    void adviceAgainstCopiesGivesItsReasonInAnyLocale() throws Exception {
        write("a.parquet");
        Advice advice = AdviceRun.advise(
                request(TableSource.of(folder.resolve("a.parquet")), 1, 2),
                Snapshot.of(folder.resolve("a.parquet")),
                TableOpener.local(),
                Progress.NONE);
        StringWriter printed = new StringWriter();
        Locale usual = Locale.getDefault(Locale.Category.FORMAT);
        Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("ar-EG"));
        try {
            AdviceReport.inDetail(advice).print(OutputFormat.TABLE, printed);
        } finally {
            Locale.setDefault(Locale.Category.FORMAT, usual);
        }

        assertThat(printed.toString())
                .contains("1 copy takes", "in 1 different way.", "No choice of copies saves 1 MB and 10%.")
                .doesNotContain("under 3%");
    }
}
