package dev.pqlab.cli;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.csv.CsvOptions;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a user can say of CSV input, instead of having it worked out. */
final class CsvFlags {
    private enum DateOrder {
        DMY,
        MDY
    }

    private enum TotalRows {
        KEEP,
        DROP
    }

    @Option(names = "--encoding", paramLabel = "NAME", description = "CSV: the text encoding (default: UTF-8).")
    private String encoding = "UTF-8";

    @Option(names = "--delimiter", paramLabel = "CHAR", description = "CSV: what separates fields; 'tab' for a tab.")
    private @Nullable String delimiter;

    @Option(names = "--skip-lines", paramLabel = "N", description = "CSV: lines above the header.")
    private @Nullable Integer skipLines;

    @Option(
            names = "--skip-after-header",
            paramLabel = "N",
            description = "CSV: rows between the header and the data, such as units.")
    private @Nullable Integer skipAfterHeader;

    @Option(names = "--skip-footer", paramLabel = "N", description = "CSV: rows after the data, such as totals.")
    private @Nullable Integer skipFooter;

    @Option(names = "--header", negatable = true, description = "CSV: whether the first row names the columns.")
    private @Nullable Boolean header;

    @Option(names = "--decimal-mark", paramLabel = "CHAR", description = "CSV: a point or a comma.")
    private @Nullable Character decimalMark;

    @Option(names = "--date-order", paramLabel = "ORDER", description = "CSV: dmy or mdy, for dates like 03/04/2024.")
    private @Nullable DateOrder dateOrder;

    @Option(
            names = "--null",
            paramLabel = "WORD",
            description =
                    "CSV: a word that means null in a column of numbers or dates. It replaces the usual ones, such as NA.")
    private List<String> nullWords = new ArrayList<>();

    @Option(
            names = "--column-type",
            paramLabel = "NAME=TYPE",
            description = "CSV: a column's SQL type, such as zip=text.")
    private Map<String, String> types = new LinkedHashMap<>();

    @Option(
            names = "--keep-blank-rows",
            negatable = true,
            description = "CSV: whether a row of empty fields is a row of nulls.")
    private @Nullable Boolean keepBlankRows;

    @Option(
            names = "--total-rows",
            paramLabel = "CHOICE",
            description = "CSV: keep or drop the rows labelled Total, Subtotal or the like.")
    private @Nullable TotalRows totalRows;

    CsvOptions get() {
        Map<String, ColumnType> declared = new LinkedHashMap<>();
        types.forEach((name, type) -> declared.put(name, SqlStatement.type(type)));
        return new CsvOptions(
                charset(),
                delimiter(),
                skipLines,
                skipAfterHeader,
                skipFooter,
                header,
                decimalMark,
                dateOrder == null ? null : dateOrder == DateOrder.DMY,
                nullWords.isEmpty() ? CsvOptions.USUAL_NULL_WORDS : Set.copyOf(nullWords),
                declared,
                keepBlankRows,
                totalRows == null ? null : totalRows == TotalRows.KEEP);
    }

    private Charset charset() {
        try {
            return Charset.forName(encoding);
        } catch (IllegalArgumentException e) {
            throw new BadRequestException(
                    "unknown encoding \"" + encoding + "\""
                            + Names.hint(encoding, Charset.availableCharsets().keySet()),
                    e);
        }
    }

    private @Nullable Character delimiter() {
        if (delimiter == null) {
            return null;
        }
        String written = delimiter.equals("tab") || delimiter.equals("\\t") ? "\t" : delimiter;
        if (written.length() != 1) {
            throw new BadRequestException("--delimiter takes one character, or the word tab");
        }
        return written.charAt(0);
    }
}
