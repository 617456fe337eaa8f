package dev.pqlab.advisor.recipe;

import dev.pqlab.core.convention.TableMetadata;
import dev.pqlab.core.error.Labelled;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.table.OpenFile;
import java.util.Optional;

/** The real engines that pqlab knows. Each has a bundled reader file of its name, which says how it reads. */
public enum KnownEngine implements Labelled {
    DUCKDB,
    SPARK,
    PYARROW,
    TRINO;

    /** Whether a file bears this engine's mark. One that pqlab has rewritten may have kept it. */
    public boolean wrote(OpenFile open) {
        Table file = open.table();
        String writer =
                open.parquet().map(parquet -> parquet.footer().createdBy()).orElse("");
        return switch (this) {
            case DUCKDB -> writer.startsWith("DuckDB");
            case TRINO -> writer.startsWith("parquet-mr-trino");
            case SPARK -> SparkKeys.describes(file);
            case PYARROW -> writer.startsWith("parquet-cpp") || file.metadata().containsKey(TableMetadata.ARROW);
        };
    }

    /** Empty for an engine that gets no recipes. */
    public Optional<RecipeWriter> recipeWriter() {
        return switch (this) {
            case DUCKDB -> Optional.of(DuckDbRecipe.WRITER);
            case SPARK -> Optional.of(SparkRecipe.WRITER);
            case TRINO -> Optional.of(TrinoRecipe.WRITER);
            case PYARROW -> Optional.empty();
        };
    }
}
