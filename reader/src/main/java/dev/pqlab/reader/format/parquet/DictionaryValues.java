package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.RowBatch;
import java.util.function.Consumer;

/** Finds a categorical column's values as Arrow's readers do: those of each dictionary, and then any others. */
public final class DictionaryValues {
    private DictionaryValues() {}

    /** Hands over the values of a flat column, with repeats and nulls. */
    public static void forEach(ParquetTable table, int column, Consumer<FlatVector> consumer) {
        Footer footer = table.footer();
        ParquetColumns.Source source = footer.columns().source(column);
        Ledger uncounted = new Ledger();
        for (int rowGroup = 0; rowGroup < footer.rowGroups(); rowGroup++) {
            ChunkMetadata metadata = table.chunk(rowGroup, source.leaves().get(0));
            if (metadata.endRow() == metadata.firstRow()) {
                continue;
            }
            Chunk chunk = new Chunk(metadata, table.input().name(), new Ledger());
            chunk.dictionaryPart()
                    .ifPresent(part -> chunk.receive(part, table.input().fetch(part, uncounted)));
            boolean complete = chunk.pages().isWhollyDictionaryEncoded() && chunk.hasWholeDictionary();
            if (!complete) {
                chunk.wantAll();
                chunk.missingParts()
                        .forEach(part -> chunk.receive(part, table.input().fetch(part, uncounted)));
            }
            if (chunk.hasWholeDictionary()) {
                consumer.accept(chunk.dictionary().entries());
            }
            LeafCursor cursor = new LeafCursor(chunk, source, false);
            for (long row = metadata.firstRow(); !complete && row < metadata.endRow(); row += Batch.ROWS) {
                consumer.accept(cursor.read(new RowBatch(row, (int) Math.min(Batch.ROWS, metadata.endRow() - row), 0))
                        .flat());
            }
        }
    }
}
