package dev.pqlab.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    private static final String CLEAN =
            "1|Zürich|2024-01-31|1234.50;2|a, \"b\"|2024-02-14|-7.25;3|null|2024-12-05|null";

    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();

    private Answer read(byte[] bytes, String name, CsvOptions options, String sql) throws IOException {
        return Answer.of(
                TableOpener.local(),
                new TableSource(Files.write(folder.resolve(name), bytes), options, notes::add),
                sql,
                ReaderProfile.FULL);
    }

    private Answer read(String text, CsvOptions options, String sql) throws IOException {
        return read(text.getBytes(UTF_8), "t.csv", options, sql);
    }

    private static CsvOptions options(
            Charset encoding, Integer afterHeader, Integer footer, Boolean header, Character mark, Boolean dayFirst) {
        return new CsvOptions(
                encoding,
                null,
                null,
                afterHeader,
                footer,
                header,
                mark,
                dayFirst,
                CsvOptions.USUAL_NULL_WORDS,
                Map.of(),
                null,
                null);
    }

    private static CsvOptions typed(CsvOptions options, ColumnType typeOfV) {
        return options.withTypes(new Schema(List.of(new Column("v", typeOfV, true))));
    }

    static Stream<Arguments> savedForms() {
        return Stream.of(
                Arguments.of(
                        "id,city,day,amount\n1,Zürich,2024-01-31,1234.50\n2,\"a, \"\"b\"\"\",2024-02-14,-7.25\n3,,2024-12-05,\n",
                        ""),
                Arguments.of(
                        "\uFEFFid,city,day,amount\r\n1,Zürich,2024-01-31,1234.50\r\n2,\"a, \"\"b\"\"\",2024-02-14,-7.25\r\n3,,2024-12-05,NA",
                        "read as null"),
                Arguments.of(
                        "id;city;day;amount\r1;Zürich;31.01.2024;1.234,50\r2;\"a, \"\"b\"\"\";14.02.2024;-7,25\r3;;05.12.2024;\r",
                        "decimal comma"),
                Arguments.of(
                        "ID\tCity\tDay\tAmount\n1\tZürich\t1/31/2024\t1,234.50\n2\ta, \"b\"\t2/14/2024\t-7.25\n3\t\t12/5/2024\tNULL\n",
                        "month first"),
                Arguments.of(
                        "Sales, 2024\n\nid|city|day|amount\n1|Zürich|31-Jan-2024|1234.50\n\n2|a, \"b\"|14 February 2024| -7.25 \n|||\n3||Dec 5, 2024|\n\n",
                        "title"),
                Arguments.of(
                        "Sales,,,,\n,,,,\nid,city,day,amount,\n1,Zürich,2024/1/31,1\u00a0234.50,\n2,\"a, \"\"b\"\"\",2024/2/14,\u22127.25,\n3,,2024/12/5,,\n,,,,\n",
                        "blank row"),
                Arguments.of(
                        "id,city,day,amount,,,,,,\n1,Zürich,2024-01-31,1234.50,,,,,,\n2,\"a, \"\"b\"\"\",2024-02-14,-7.25,,,,,,\n3,,2024-12-05,,,,,,,\n",
                        ""),
                Arguments.of(
                        "id; \"city\"; day; amount\n1; \"Zürich\"; \"2024-01-31\"; 1234.50\n2; \"a, \"\"b\"\"\" ; 2024-02-14; \"-7.25\"\n3; ; 2024-12-05; \n",
                        "dropped the spaces"),
                Arguments.of(
                        "\"id\",\"city\",\"day\",\"amount\"\n\"1\",\"Zürich\",\"2024-01-31\",\"1234.50\"\n\"2\",\"a, \"\"b\"\"\",\"2024-02-14\",\"-7.25\"\n\"3\",\"\",\"2024-12-05\",\"\"\n",
                        ""));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void aFileAsPeopleSaveItGivesTheCleanFilesRows(String text, String note) throws IOException {
        assertThat(read(
                                text,
                                CsvOptions.DEFAULT,
                                "SELECT * FROM t WHERE day > DATE '2024-01-01' AND coalesce(amount, id) < 9999")
                        .joined())
                .isEqualTo(CLEAN);
        assertThat(String.join("\n", notes)).contains(note);
        assertThat(notes.isEmpty()).isEqualTo(note.isEmpty());

        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(text.getBytes(StandardCharsets.UTF_16));
        }
        assertThat(read(
                                zipped.toByteArray(),
                                "t.csv.gz",
                                options(StandardCharsets.UTF_16, null, null, null, null, null),
                                "SELECT * FROM t")
                        .joined())
                .isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1 -2 NA|INT64",
                "00501 10001|TEXT",
                "9.4 10.0|DECIMAL(3,1)",
                "9.4 10|DOUBLE",
                "1e3 NaN -inf|DOUBLE",
                "12345678901234567890 1|DECIMAL(20,0)",
                "2024-03 2024-04|TEXT",
                "10-25 0-10|TEXT",
                "TRUE false|BOOLEAN",
                "NA US|TEXT",
                "2024-02-30 2024-01-01|TEXT",
                "2024-01-01T10:00:00Z 2024-01-01T10:00:00+02:00|TIMESTAMP(6) UTC",
                "2024-01-01 2024-01-01T10:00:00.1234567|TIMESTAMP(9)",
                "14:05:09 1:00:00|TIME(6)",
                "192.168.100.200 10.100.100.100|TEXT",
                "1.2.24 1.3.24|TEXT",
                "1.234 2.345|DECIMAL(4,3)",
                "+4915112345 +4915112346|TEXT",
                "9007199254740993 1.5|DECIMAL(17,1)"
            })
    void typesComeFromTheValues(String values, String type) throws IOException {
        Path file = Files.writeString(folder.resolve("t.csv"), "k,v\nx," + values.replace(" ", "\nx,"));
        assertThat(TableOpener.local()
                        .rows(Snapshot.of(file))
                        .schema()
                        .column(1)
                        .type())
                .hasToString(type);
    }

    @Test
    void theLastRowOfALargeFileCanChangeATypeAndQuotedLinesCrossBlocks() throws Exception {
        String rows = IntStream.range(0, 90_000)
                .mapToObj(row -> row + "," + row + "," + row
                        + (row % 3 == 0 ? ",\"two\r\n\"\"lines\"\",\n\"" : ",5\" pipe") + "\r\n")
                .collect(Collectors.joining());
        String sql = "SELECT count(*), sum(a), max(b), count(DISTINCT note), sum(_row - c) FROM t";
        assertThat(read("a,b,c,note\r\n" + rows + "0.5,A1,90000,x", CsvOptions.DEFAULT, sql)
                        .joined())
                .isEqualTo("90001|4049955000.5|A1|3|0");
        assertThat(notes).singleElement().asString().contains("b: read as text, because of 'A1' on line 150002");
        assertThat(read(
                                "a,b,c,note\r\n" + rows + "Total,,,\r\n\r\nSource: none\r\n",
                                options(UTF_8, null, 2, null, null, null),
                                sql)
                        .joined())
                .isEqualTo("90000|4049955000|89999|2|0");
    }

    static Stream<Arguments> ambiguous() {
        return Stream.of(
                Arguments.of(
                        "k,v\nx,01/02/2024\ny,03/04/2024\n",
                        "--date-order",
                        options(UTF_8, null, null, null, null, true),
                        "2024-02-01;2024-04-03"),
                Arguments.of(
                        "k,v\nx,1/31/24\ny,3/4/70\n",
                        "two digits",
                        options(UTF_8, null, null, null, null, false),
                        "2024-01-31;1970-03-04"),
                Arguments.of(
                        "k;v\nx;1,234\ny;7\n", "--decimal-mark", options(UTF_8, null, null, null, '.', null), "1234;7"),
                Arguments.of(
                        "k,v\nx,1\ny,2\nTotal,3\n",
                        "line 4: this row is labelled as a total",
                        options(UTF_8, null, 1, null, null, null),
                        "1;2"),
                Arguments.of(
                        "k,v\n,kg\nx,1\ny,2\n",
                        "line 2: this row has only text",
                        options(UTF_8, 1, null, null, null, null),
                        "1;2"),
                Arguments.of(
                        "k;v\nx;1.200\ny;950\n",
                        "points could mark",
                        options(UTF_8, null, null, null, ',', null),
                        "1200;950"),
                Arguments.of(
                        "k,v\nx,1\nk,v\ny,2\n",
                        "line 3: this row repeats the header",
                        options(UTF_8, 0, null, true, null, null),
                        "1;v;2"),
                Arguments.of(
                        "k,v\n,kg\ny,1\nz,NA\nw,2\n",
                        "line 2: this row has only text",
                        options(UTF_8, 1, null, null, null, null),
                        "1;null;2"),
                Arguments.of(
                        "k,v\n,-\ny,1\nz,NA\nw,2\n",
                        "line 2: this row has only dashes",
                        options(UTF_8, 1, null, null, null, null),
                        "1;null;2"),
                Arguments.of(
                        "v\n1\n\n3\n",
                        "line 3: in a file of one column",
                        CsvOptions.ofWritten(new Schema(List.of())),
                        "1;null;3"),
                Arguments.of(
                        "k,v\nx,9007199254740993\ny,NaN\n",
                        "could round",
                        typed(CsvOptions.DEFAULT, ColumnType.TEXT),
                        "9007199254740993;NaN"),
                Arguments.of(
                        "v,2020\nx,1\n", "--header or --no-header", options(UTF_8, null, null, true, null, null), "x"));
    }

    @ParameterizedTest
    @MethodSource("ambiguous")
    void whatIsAmbiguousIsNeverGuessed(String text, String question, CsvOptions answer, String rows)
            throws IOException {
        assertThatThrownBy(() -> read(text, CsvOptions.DEFAULT, "SELECT v FROM t"))
                .isInstanceOf(UnsupportedDataException.class)
                .hasMessageContaining(question);
        assertThat(read(text, answer, "SELECT v FROM t").joined()).isEqualTo(rows);
    }

    @Test
    void aColumnThatTheQueryDoesNotUseCanStillSettleTheDecimalMark() throws IOException {
        assertThat(read("qty;price\n1.234;0,5\n7;1,25\n", CsvOptions.DEFAULT, "SELECT sum(qty) FROM t")
                        .joined())
                .isEqualTo("1241");
        assertThat(read("qty;price\n1.234;0.5\n7;1.25\n", CsvOptions.DEFAULT, "SELECT sum(qty) FROM t")
                        .joined())
                .isEqualTo("8.234");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name\nSmith, John\nDoe, Jane\nRoe, Rich\n",
                "amount\n1,5\n2,25\n3,75\n",
                "name,\nAl,x\nBo,y\n",
                "name,,\nAl,x,y\nBo,z,w\n",
                "name,,\nAl,NA,x\nBo,1,y\n",
                "address\n1 Main St, Springfield, IL\n2 Elm St, Salem, OR\n"
            })
    void aHeaderIsNeverTakenForATitleOnSoLittle(String text) {
        assertThatThrownBy(() -> read(text, CsvOptions.DEFAULT, "SELECT * FROM t"))
                .hasMessageContaining("line 1: cannot tell whether this line is a title");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Al,1\nBo,\nCy,3\n",
                "Al,1\nBo,NA\nCy,3\n",
                "00501,Holtsville\n10001,New York\n00544,Holtsville\n",
                "Al,10:00:00\nBo,11:00:00\nCy,12:00:00\n",
                "Al,true\nBo,false\nCy,true\n"
            })
    void aFirstRowOfDataIsNotTakenForTheHeader(String text) throws IOException {
        String sql = "SELECT count(*) FROM t";
        assertThatThrownBy(() -> read(text, CsvOptions.DEFAULT, sql)).hasMessageContaining("--no-header");
        assertThat(read(text, options(UTF_8, null, null, false, null, null), sql)
                        .joined())
                .isEqualTo("3");
    }

    @Test
    void aColumnDeclaredANumberFollowsTheDecimalMarkThoughItLooksLikeCodes() throws IOException {
        String sql = "SELECT v FROM t";
        CsvOptions comma = typed(options(UTF_8, null, null, null, ',', null), ColumnType.DOUBLE);
        assertThat(read("k;v\na;1.200\nb;007,5\n", comma, sql).joined()).isEqualTo("1200.0;7.5");
        assertThatThrownBy(() -> read("k;v\na;1.200\nb;1.5\n", comma, sql))
                .hasMessageContaining("'1.5' is not a DOUBLE");
        assertThatThrownBy(() -> read("k;v\na;1,200\nb;007\n", typed(CsvOptions.DEFAULT, ColumnType.DOUBLE), sql))
                .hasMessageContaining("--decimal-mark");
    }

    @Test
    void aFooterIsSkippedWholeOrRefused() {
        assertThatThrownBy(() -> read(
                        "k,v\n" + "some text,1\n".repeat(90_000),
                        options(UTF_8, null, 80_000, null, null, null),
                        "SELECT count(*) FROM t"))
                .hasMessageContaining("--skip-footer 80000 is beyond");
    }

    @Test
    void bytesThatTheGivenEncodingLacksAreAnError() {
        assertThatThrownBy(() -> read(
                        "k,v\ncafé,1\n",
                        options(StandardCharsets.US_ASCII, null, null, null, null, null),
                        "SELECT * FROM t"))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining("not valid US-ASCII");
    }

    @Test
    void aDelimiterThatFitsEveryRowDoesNotWinByMakingMoreColumns() throws IOException {
        CsvOptions headless = options(UTF_8, null, null, false, null, null);
        assertThat(read("1,5;2,5\n3,5;4,5\n", headless, "SELECT * FROM t").joined())
                .isEqualTo("1.5|2.5;3.5|4.5");
        assertThat(read("Name, first\tCity, country\nA, b\tRome, IT\n", CsvOptions.DEFAULT, "SELECT * FROM t")
                        .joined())
                .isEqualTo("A, b|Rome, IT");
        assertThat(read("1,,,,\n2,3,4,5,6\n", headless, "SELECT count(*) FROM t")
                        .joined())
                .isEqualTo("2");
        assertThatThrownBy(() -> read("a,b|c,d\nw,x|y,z\n", CsvOptions.DEFAULT, "SELECT * FROM t"))
                .hasMessageContaining("could be the delimiter");
    }

    @Test
    void aDoubtfulColumnStopsOnlyTheQueriesThatNeedIt() throws IOException {
        String text = "n,v\n1,01/02/2024\n2,03/04/2024\n";
        assertThat(read(text, CsvOptions.DEFAULT, "SELECT sum(n) FROM t").joined())
                .isEqualTo("3");
        assertThat(read(text, typed(CsvOptions.DEFAULT, ColumnType.TEXT), "SELECT max(v) FROM t")
                        .joined())
                .isEqualTo("03/04/2024");
        assertThat(read("\n1,a\n2,b\n", options(UTF_8, null, null, false, null, null), "SELECT sum(column1) FROM t")
                        .joined())
                .isEqualTo("3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "a,b/1,x/2,caf\u00e9/|line 3: the text is not valid UTF-8; name its encoding with --encoding",
                "a,b/1,x/2,y/3/|line 4: the row has 1 field",
                "a,b/1,x/2,y/3,z,z/|line 4: the row has 3 field",
                "a,b/1,x/2,\"y/3,z/|line 3: a quote is opened and never closed",
                "a,b/1,x/2,\"y\"z/|line 3: text follows a closing quote",
                "a, b/1, x/2, y/3, \"y, z\"/|line 4: a quoted field that holds a delimiter",
                "//|no header"
            })
    void aBrokenFileNamesTheLine(String lines, String cause) {
        assertThatThrownBy(() -> read(
                        lines.replace('/', '\n').getBytes(StandardCharsets.ISO_8859_1),
                        "t.csv",
                        CsvOptions.DEFAULT,
                        "SELECT * FROM t"))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aRecordBeyondTheLimitIsRefused() {
        assertThatThrownBy(() -> read(
                        "a,b\n" + "1,x\n".repeat(9) + "2,\"" + "y".repeat(17 << 20) + "\"\n",
                        CsvOptions.DEFAULT,
                        "SELECT * FROM t"))
                .hasMessageContaining("line 11: a record is longer than the limit of 16 MiB");
    }
}
