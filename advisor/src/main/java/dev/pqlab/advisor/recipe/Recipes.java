package dev.pqlab.advisor.recipe;

import dev.pqlab.reader.Engine;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.table.WholeTable;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The recipes of one table, for the engines that keep all of its meaning. */
public final class Recipes {
    private final TableSource source;
    private final Contents table;
    private final Map<RecipeWriter, String> objections = new LinkedHashMap<>();

    /**
     * @param reader what will read the recipes' output
     * @param engines says how an engine reads, since one that wrote the table must be able to read its copy too
     * @param inputCopy where the recipes look for a Parquet copy of an input that they cannot read as it is. They write beside it
     */
    public Recipes(
            TableOpener tables, WholeTable rows, Engine reader, Function<KnownEngine, Engine> engines, Path inputCopy) {
        source = rows.snapshot().source();
        table = new Contents(tables, rows, inputCopy, reader, engines);
        RecipeWriter.all()
                .forEach(
                        writer -> writer.objection(table, inputCopy).ifPresent(cause -> objections.put(writer, cause)));
    }

    /** The engines that can have no recipe, each with the reason as a sentence. */
    public Map<RecipeWriter, String> objections() {
        return Collections.unmodifiableMap(objections);
    }

    Contents table() {
        return table;
    }

    /** For an engine to which there is no objection. */
    public String text(RecipeWriter writer, Recipe recipe, Path output) {
        if (objections.containsKey(writer)) {
            throw new IllegalArgumentException(objections.get(writer));
        }
        return preparation() + writer.statements(recipe, table, output);
    }

    /** A comment with the command that makes the copy, if the recipe reads one. */
    private String preparation() {
        return table.isReadInPlace()
                ? ""
                : """
                -- Other engines may not find the same rows in this input as pqlab, so this reads a copy. Make it first:
                --   pqlab write %s %s%s
                """.formatted(
                        shellWord(source.path()),
                        shellWord(table.path()),
                        source.csv().equals(CsvOptions.DEFAULT) ? "" : " <the CSV options that advise was given>");
    }

    /** A line break would end the comment. */
    private static String shellWord(Path path) {
        return "'" + RecipeWriter.absolute(path).replace("'", "'\\''").replaceAll("\\R", "'?'") + "'";
    }
}
