package dev.pqlab.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a CSV file says of itself is honoured, and no guess loses a digit or a row. In these files, ' is a quote. */
class CsvCertaintyTest {
    private static final CsvOptions DROP =
            CsvOptions.builder().keepTotalRows(false).build();
    private static final CsvOptions KEEP =
            CsvOptions.builder().keepTotalRows(true).build();

    @TempDir
    Path folder;

    private Path file(String name, String lines) throws IOException {
        return Files.writeString(folder.resolve(name), lines.replace('/', '\n').replace('\'', '"'));
    }

    private static String read(Path table, CsvOptions options, String sql) {
        return Answer.of(TableOpener.local(), new TableSource(table, options, note -> {}), sql, ReaderProfile.FULL)
                .joined();
    }

    private static String read(Path table) {
        return read(table, CsvOptions.DEFAULT, "SELECT * FROM t");
    }

    private static String typesOf(Path table) {
        return TableOpener.local().rows(Snapshot.of(table)).schema().types().toString();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "a,b,c,d/'1.10','FALSE','2024-01-31',7/'1e5','true',,8|[TEXT, TEXT, TEXT, INT64]",
                "a,b/'1','2'|[TEXT, TEXT]",
                "'a','b'/'1','2024-01-31'|[INT64, DATE]",
                "'','a','b'/'1',2.5,'2024-01-31'/'2',NA,NA|[INT64, DECIMAL(2,1), DATE]",
                "'a, first','b'/'1','2'|[INT64, INT64]",
                "a,b/'1','Oslo'/'2','Lima'|[INT64, TEXT]",
                "a,b/'1',x/2,y|[INT64, TEXT]",
                "a,b/'1,234.50','2024-01-31 10:00:00'|[DECIMAL(6,2), TIMESTAMP(6)]"
            })
    void quotesMeanTextOnlyWhereNothingElseExplainsThem(String lines, String types) throws IOException {
        assertThat(typesOf(file("t.csv", lines))).isEqualTo(types);
    }

    @Test
    void quotedDatesThatAreDeclaredDatesAreStillAskedAbout() throws IOException {
        CsvOptions dates =
                CsvOptions.builder().types(Map.of("v", ColumnType.DATE)).build();
        Path file = file("t.csv", "k,v/x,'03.04.2024'");

        assertThatThrownBy(() -> read(file, dates, "SELECT v FROM t")).hasMessageContaining("--date-order");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "v/1.000000000000000001|1.000000000000000001",
                "v/1.000000000000000001/2.5|1.000000000000000001;2.500000000000000000",
                "v/7/1.0000000000000001|7.0000000000000000;1.0000000000000001",
                "v/0.30000000000000004/2.5|0.30000000000000004;2.5",
                "v/1.000000000000000056e-01/2.5|0.1;2.5"
            })
    void aNumberKeepsItsDigits(String lines, String rows) throws IOException {
        assertThat(read(file("t.csv", lines))).isEqualTo(rows);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.000000000000000001/1e3",
                "1.000000000000000001/NaN",
                "1.000000000000000001e0",
                "1.0000000000000000000000000000000000000001",
                "1e999",
                "1e-999"
            })
    void aDoubleThatWouldLoseDigitsIsAskedAbout(String values) throws IOException {
        Path file = file("t.csv", "v/" + values);
        CsvOptions doubles =
                CsvOptions.builder().types(Map.of("v", ColumnType.DOUBLE)).build();

        assertThatThrownBy(() -> read(file)).hasMessageContainingAll("could round", "--column-type");
        assertThat(read(file, doubles, "SELECT v FROM t")).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {".", ","})
    void anotherFilesDoublesRoundNoDigit(String mark) throws IOException {
        file("a.csv", "k;v/x;1.000000000000000001".replace(".", mark));
        file("b.csv", "k;v/x;2.5/y;2.25".replace(".", mark));

        assertThatThrownBy(() -> read(folder)).hasMessageContainingAll("could round", "--column-type");
    }

    @Test
    void aColumnIsDoubleExactlyIfADoubleGivesItsDigitsBack() throws IOException {
        Random random = new Random(Long.getLong("pqlab.seed", 1));
        BigDecimal[] numbers = new BigDecimal[2000];
        Arrays.setAll(numbers, index -> {
            double near = index % 2 == 0 ? 1 + random.nextDouble() * 999 : 1 << 1 + random.nextInt(9);
            BigDecimal rounded = new BigDecimal(near).setScale(13 + random.nextInt(5), RoundingMode.HALF_EVEN);
            return rounded.add(rounded.ulp().multiply(BigDecimal.valueOf(random.nextInt(7) - 3)));
        });
        String names = IntStream.range(0, numbers.length)
                .mapToObj(index -> "c" + index)
                .collect(Collectors.joining(","));
        String row = Arrays.stream(numbers).map(BigDecimal::toPlainString).collect(Collectors.joining(","));
        Path file = file("t.csv", names + "/" + row + "/1" + ",1".repeat(numbers.length - 1));

        List<ColumnType> types =
                TableOpener.local().rows(Snapshot.of(file)).schema().types();

        for (int index = 0; index < numbers.length; index++) {
            BigDecimal number = numbers[index];
            BigDecimal nearest = new BigDecimal(number.doubleValue());
            boolean kept = nearest.round(new MathContext(number.precision())).compareTo(number) == 0
                    || BigDecimal.valueOf(number.doubleValue()).compareTo(number) == 0;
            assertThat(types.get(index).equals(ColumnType.DOUBLE))
                    .as("%s", number)
                    .isEqualTo(kept);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Total,x",
                "1,Subtotal",
                ", Sub-total: ",
                "GRAND TOTAL,",
                "Sum,",
                "East Total,x",
                "Total East,",
                "Total expenses,x",
                "TOTAL SALES:,x",
                "Subtotal East,x",
                "Total for East,x",
                "'Totals (EUR)',x"
            })
    void aTotalIsAskedAboutWhereverItStands(String label) throws IOException {
        Path file = file("t.csv", "id,k,v/1,a,10/2,b,20/%1$s,30/3,c,5/%1$s,5/4,d,0".formatted(label));

        assertThatThrownBy(() -> read(file, CsvOptions.DEFAULT, "SELECT sum(v) FROM t"))
                .isInstanceOf(UnsupportedDataException.class)
                .hasMessageContainingAll("line 4", "one of 2", "--total-rows drop", "--total-rows keep");
        assertThat(read(file, DROP, "SELECT sum(v), sum(id), count(*) FROM t")).isEqualTo("35|10|4");
        assertThat(read(file, DROP, "SELECT k FROM t WHERE _row IN (1, 2, 3)")).isEqualTo("b;c;d");
        assertThat(read(file, KEEP, "SELECT sum(v) FROM t")).isEqualTo("70");
    }

    @Test
    void skippingTheFooterSettlesOnlyTheLastRow() throws IOException {
        Path subtotals = file("a.csv", "k,v/a,30/Subtotal,30/b,5/Total,35");
        CsvOptions lastRow = CsvOptions.builder().skipFooter(1).build();
        CsvOptions noFooter = CsvOptions.builder().skipFooter(0).build();

        assertThatThrownBy(() -> read(subtotals, lastRow, "SELECT v FROM t")).hasMessageContaining("line 3");
        assertThatThrownBy(() -> read(subtotals, noFooter, "SELECT v FROM t")).hasMessageContaining("line 3");
        assertThat(read(file("b.csv", "k,v/a,30/Total,5"), noFooter, "SELECT sum(v) FROM t"))
                .isEqualTo("35");
    }

    @Test
    void textThatOnlyResemblesATotalIsData() throws IOException {
        Path file = file("t.csv", "k,note,v/Total Recall,paid in total,1/Sum 41,Totally,2/Summer,Grand Prix,3");

        assertThat(read(file, CsvOptions.DEFAULT, "SELECT sum(v) FROM t")).isEqualTo("6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v/1/2//", "k,v/a,x/,/b,y/"})
    void aBlankRowThatCouldOnlyBeWrittenSoIsAskedAbout(String lines) throws IOException {
        Path file = file("t.csv", lines);
        String sql = "SELECT count(*) FROM t";

        assertThatThrownBy(() -> read(file, CsvOptions.DEFAULT, sql)).hasMessageContaining("--no-keep-blank-rows");
        assertThat(read(file, CsvOptions.builder().keepBlankRows(true).build(), sql))
                .isEqualTo("3");
        assertThat(read(file, CsvOptions.builder().keepBlankRows(false).build(), sql))
                .isEqualTo("2");
    }

    @Test
    void aBlankRowAmongNumbersIsSkippedWhateverTheQueryUses() throws IOException {
        assertThat(read(file("t.csv", "k,v/a,1/,/b,2"), CsvOptions.DEFAULT, "SELECT count(*) FROM t"))
                .isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sep=~/k~v/a,b~x/c,d~y",
                "\uFEFFSEP=;\r/k;v\r/a,b;x\r/c,d;y",
                "sep=,,,/k,v/'a,b',x/'c,d',y",
                "sep=\t/Title//k\tv/a,b\tx/c,d\ty"
            })
    void excelsFirstLineNamesTheDelimiter(String lines) throws IOException {
        assertThat(read(file("t.csv", lines), CsvOptions.DEFAULT, "SELECT k, v FROM t"))
                .isEqualTo("a,b|x;c,d|y");
    }

    @Test
    void aSeparatorLineRulesOutOtherDelimiters() throws IOException {
        assertThat(read(file("a.csv", "sep=;/a,b/c,d"))).isEqualTo("c,d");
        assertThatThrownBy(() -> read(file("b.csv", "sep=§/a§b/c§d"))).hasMessageContaining("cannot separate fields");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
        byte[] text = "\uFEFFsep=\t\r\nk\tv\r\nÖse\t3\r\nnut\t4\r\n".getBytes(encoding);
        Path file = Files.write(folder.resolve("t.txt"), text);

        assertThat(read(file, CsvOptions.DEFAULT, "SELECT k, v + 1 FROM t")).isEqualTo("Öse|4;nut|5");
        assertThat(read(file, CsvOptions.DEFAULT, "SELECT k FROM t WHERE _row = 1"))
                .isEqualTo("nut");
        assertThat(read(Files.write(folder.resolve("t.csv.gz"), gzip(text)))).isEqualTo("Öse|3;nut|4");
    }

    @Test
    void gzipThatIsCutAnywhereInALaterMemberIsAnError() throws IOException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        members.write(gzip("k,v\na,1\n".getBytes(UTF_8)));
        int second = members.size();
        members.write(gzip("b,2\n".getBytes(UTF_8)));
        Path file = folder.resolve("t.csv.gz");

        assertThat(read(Files.write(file, members.toByteArray()))).isEqualTo("a|1;b|2");
        for (int length = second + 1; length < members.size(); length++) {
            Files.write(file, Arrays.copyOf(members.toByteArray(), length));
            assertThatThrownBy(() -> read(file))
                    .isInstanceOf(DamagedDataException.class)
                    .hasMessageContaining("truncated or damaged");
        }
    }

    private static byte[] gzip(byte[] text) throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(text);
        }
        return zipped.toByteArray();
    }

    @Test
    void quotesAroundEveryFieldButNoNameAreAskedAbout() throws IOException {
        Path file = file("t.csv", "a,b/'9','2.5'/'10','3.5'");
        assertThatThrownBy(() -> read(file, CsvOptions.DEFAULT, "SELECT max(a) FROM t"))
                .hasMessageContainingAll("every field is quoted", "--column-type");
    }
}
