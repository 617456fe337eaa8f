package dev.pqlab.analysis.rewrite;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.format.csv.Inference;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableAccess;
import dev.pqlab.reader.table.TableOpener;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Chooses the types to read a CSV file as, when it is a batch of a folder whose files must all have the same. */
final class BatchTypes {
    private static final int DIGITS_IN_A_LONG = 18;

    private BatchTypes() {}

    /**
     * The folder's types where that loses nothing or, for a new folder, numbers
     * with room for larger ones to come.
     */
    static Schema of(TableOpener tables, Snapshot input, Optional<Schema> folder) {
        List<Column> typed = new ArrayList<>();
        TableAccess access = tables.access(input);
        try (Table batch = access.openWhole()) {
            for (int index = 0; index < batch.schema().size(); index++) {
                Column own = batch.schema().column(index);
                Inference inference = access.inference(index);
                boolean empty = inference.basis() == Inference.Basis.NO_VALUES;
                if (inference.basis() == Inference.Basis.DECLARED) {
                    continue;
                }
                if (folder.isPresent()) {
                    folder.get().columns().stream()
                            .filter(held -> held.name().equals(own.name()) && (empty || holds(held.type(), own.type())))
                            .filter(held -> !(inference.tooLongForDouble()
                                    && held.type().equals(ColumnType.DOUBLE)))
                            .forEach(typed::add);
                } else if (empty) {
                    input.source()
                            .notes()
                            .accept("column " + own.name()
                                    + " is empty, so the folder keeps it as text; --column-type gives it another type");
                } else if (own.type().isExactNumber()) {
                    typed.add(new Column(own.name(), roomier(own.type()), true));
                }
            }
        }
        return new Schema(typed);
    }

    private static ColumnType roomier(ColumnType number) {
        if (number.kind() == ColumnType.Kind.DECIMAL) {
            return ColumnType.decimal(Math.max(number.width(), DIGITS_IN_A_LONG), number.scale());
        }
        return number.width() < Long.SIZE ? ColumnType.BIGINT : number;
    }

    /** Whether text of one type reads as another with no digit lost. A number that is too large is refused then. */
    private static boolean holds(ColumnType held, ColumnType read) {
        boolean alike = (held.isExactNumber() && read.isExactNumber())
                || (held.kind() == read.kind() && held.utc() == read.utc() && !held.isNumber());
        return held.equals(ColumnType.TEXT)
                || (held.equals(ColumnType.DOUBLE) && read.isNumber())
                || (held.isDated() && read.equals(ColumnType.DATE))
                || (alike && held.scale() >= read.scale());
    }
}
