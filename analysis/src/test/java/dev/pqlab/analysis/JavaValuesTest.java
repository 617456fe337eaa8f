package dev.pqlab.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.JavaRows;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.order.Curve;
import dev.pqlab.writer.order.RowOrder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Java objects go into files and come out of answers, with DuckDB on the other side. */
class JavaValuesTest {
    @TempDir
    Path folder;

    static Stream<Arguments> values() {
        return Stream.of(
                Arguments.of(ColumnType.BOOLEAN, true, "true"),
                Arguments.of(ColumnType.integer(8, false), -128L, "(-128)::TINYINT"),
                Arguments.of(ColumnType.integer(32, true), 4_294_967_295L, "4294967295::UINTEGER"),
                Arguments.of(ColumnType.BIGINT, Long.MIN_VALUE, "'-9223372036854775808'::BIGINT"),
                Arguments.of(
                        ColumnType.integer(64, true),
                        new BigInteger("18446744073709551615"),
                        "18446744073709551615::UBIGINT"),
                Arguments.of(ColumnType.decimal(4, 2), new BigDecimal("-99.90"), "-99.90"),
                Arguments.of(ColumnType.decimal(38, 1), new BigDecimal("9".repeat(37) + ".5"), "9".repeat(37) + ".5"),
                Arguments.of(ColumnType.FLOAT, 0.1f, "0.1::FLOAT"),
                Arguments.of(ColumnType.DOUBLE, Double.NaN, "'NaN'::DOUBLE"),
                Arguments.of(ColumnType.TEXT, "ı😀", "'ı😀'"),
                Arguments.of(ColumnType.BINARY, new byte[] {0, -1}, "'\\x00\\xFF'::BLOB"),
                Arguments.of(
                        ColumnType.UUID,
                        UUID.fromString("f0112233-4455-6677-8899-aabbccddeeff"),
                        "'f0112233-4455-6677-8899-aabbccddeeff'::UUID"),
                Arguments.of(ColumnType.DATE, LocalDate.of(1969, 12, 31), "DATE '1969-12-31'"),
                Arguments.of(ColumnType.time(6, false), LocalTime.of(23, 59, 59, 1000), "TIME '23:59:59.000001'"),
                Arguments.of(
                        ColumnType.timestamp(9, false),
                        LocalDateTime.parse("1969-12-31T23:59:59.000000001"),
                        "'1969-12-31 23:59:59.000000001'::TIMESTAMP_NS"),
                Arguments.of(
                        ColumnType.timestamp(6, true),
                        Instant.parse("2024-03-31T01:30:00.25Z"),
                        "'2024-03-31 03:30:00.25+02'::TIMESTAMPTZ"));
    }

    private Path write(ColumnType type, boolean nullable, List<? extends List<?>> rows) {
        Path file = folder.resolve("ours.parquet");
        TableWriter.standard()
                .write(
                        new JavaRows(new Schema(List.of(new Column("v", type, nullable))), rows),
                        Layout.of(FileFormat.PARQUET),
                        file);
        return file;
    }

    private static List<List<Object>> read(Path file, String sql) {
        return Catalog.EMPTY.with("t", file).query(sql, ReaderProfile.FULL).rows();
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueIsTheSameOnBothSides(ColumnType type, Object value, String inSql) throws SQLException {
        Path ours = write(type, true, List.of(List.of(value), Arrays.asList((Object) null)));
        Path theirs = folder.resolve("theirs.parquet");
        DuckDb.run("COPY (FROM (VALUES (%s), (NULL)) t(v)) TO '%s'", inSql, theirs);

        DuckDb.assertSameValues(ours, theirs);
        assertThat(read(theirs, "SELECT v FROM t").stream()
                        .map(row -> row.get(0))
                        .toArray())
                .isEqualTo(new Object[] {value, null});
    }

    static Stream<Arguments> misfits() {
        return Stream.of(
                Arguments.of(ColumnType.integer(8, false), 128),
                Arguments.of(ColumnType.integer(64, true), -1),
                Arguments.of(ColumnType.INT, new BigDecimal("1.5")),
                Arguments.of(ColumnType.decimal(4, 2), 100),
                Arguments.of(ColumnType.decimal(4, 2), 0.5),
                Arguments.of(ColumnType.FLOAT, 0.1),
                Arguments.of(ColumnType.DOUBLE, Long.MAX_VALUE),
                Arguments.of(ColumnType.TEXT, "😀".substring(1)),
                Arguments.of(ColumnType.DATE, LocalDate.MAX),
                Arguments.of(ColumnType.timestamp(3, true), Instant.ofEpochSecond(0, 1)),
                Arguments.of(ColumnType.timestamp(9, true), Instant.parse("2300-01-01T00:00:00Z")),
                Arguments.of(ColumnType.timestamp(6, true), LocalDateTime.parse("2024-01-01T00:00")),
                Arguments.of(ColumnType.INT, null));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void aValueThatWouldChangeIsRefused(ColumnType type, Object value) {
        assertThatThrownBy(() -> write(type, false, List.of(Arrays.asList(value))))
                .isInstanceOf(BadRequestException.class)
                .hasMessageStartingWith("row 1, column v: ");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void rowsThatComeOnlyOnceAreNotLostToACurvesFirstPass() {
        Iterator<List<Integer>> once = List.of(List.of(1), List.of(2)).iterator();
        Iterable<List<Integer>> spent = () -> once;
        JavaRows rows = new JavaRows(new Schema(List.of(new Column("v", ColumnType.INT, false))), spent);
        Layout curve = Layout.of(FileFormat.PARQUET).withOrder(new RowOrder.AlongCurve(Curve.HILBERT, "v, -v"));

        assertThatThrownBy(() -> TableWriter.standard().write(rows, curve, folder.resolve("t.parquet")))
                .hasMessageContaining("must start anew");
        assertThatThrownBy(() -> TableWriter.standard().write(rows, curve, folder.resolve("t.csv")))
                .hasMessageContaining("not a name for parquet");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void rowsOfManyBatchesKeepTheirOrder() throws SQLException {
        List<List<Object>> rows = IntStream.range(0, 10_000)
                .mapToObj(row -> List.<Object>of("r" + row))
                .toList();

        Path file = write(ColumnType.TEXT, false, rows);

        assertThat(DuckDb.run("FROM '%s'", file))
                .isEqualTo(rows.stream().map(row -> row.get(0)).toList());
        assertThat(read(file, "SELECT v FROM t")).isEqualTo(rows);
    }
}
