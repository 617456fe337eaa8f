package dev.pqlab.analysis.rewrite;

import dev.pqlab.core.convention.TableMetadata;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Literal;
import dev.pqlab.core.function.Types;
import dev.pqlab.core.schema.Categories;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.ParquetTypes;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.table.ColumnUnion;
import dev.pqlab.reader.table.WholeTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The columns, storage and metadata of a folder's first file, which a batch takes on. Engines read a whole folder by one
 * file's description, and that file could be the batch.
 */
record FolderForm(Path folder, String fileName, WholeTable file) {
    private static final String BATCH = "the batch";

    /** Throws unless the batch has the folder's columns, in types that mean the same. */
    BatchSource imposedOn(BatchSource batch) {
        Schema schema = unitedWith(batch.schema());
        TableMetadata metadata = new TableMetadata(schema);
        metadata.add(new TableMetadata.File(fileName, file.schema(), conventionsOf(file.metadata()), Progress.UNKNOWN));
        metadata.add(new TableMetadata.File(BATCH, batch.schema(), conventionsOf(batch.metadata()), Progress.UNKNOWN));
        Schema described = metadata.withCategories(columns -> categoriesOf(columns, batch));
        Map<String, String> keys = new TreeMap<>(batch.metadata());
        keys.keySet().removeAll(conventionsOf(batch.metadata()).keySet());
        keys.putAll(metadata.keys(described, null));
        List<Expression> columns = schema.columns().stream()
                .map(column -> {
                    int slot = batch.schema().names().indexOf(column.name());
                    Column own = batch.schema().column(slot);
                    return own.isAlwaysNull()
                            ? new Literal(column.type(), null)
                            : Types.widen(new ColumnRef(slot, own.type()), column.type());
                })
                .toList();
        return BatchSource.of(
                described,
                keys,
                consumer -> batch.forEach(rows -> consumer.accept(new Evaluator(rows).project(columns))));
    }

    /** Any other key, such as the name of a batch's source, is each file's own. */
    private static Map<String, String> conventionsOf(Map<String, String> keys) {
        Map<String, String> own = new TreeMap<>(keys);
        own.keySet().removeIf(key -> !TableMetadata.isConvention(key));
        return own;
    }

    /** The folder's columns, able to hold the batch's nulls and any fields that its structs have gained. */
    Schema unitedWith(Schema batch) {
        Set<String> lacking = new TreeSet<>();
        Set<String> added =
                new TreeSet<>(batch.columns().stream().map(FolderForm::describe).toList());
        List<Column> united = new ArrayList<>();
        for (Column held : file.schema().columns()) {
            int slot = batch.names().indexOf(held.name());
            if (slot < 0 || !fits(batch.column(slot), held)) {
                lacking.add(describe(held));
                continue;
            }
            added.remove(describe(batch.column(slot)));
            Column both = new ColumnUnion(BATCH, conflict -> {
                        throw new UnsupportedDataException(folder + ", column " + held.name(), conflict);
                    })
                    .unite(held, batch.column(slot));
            boolean sameStorage = held.type().shape() == null
                    && !held.isAlwaysNull()
                    && both.type().equals(held.type());
            united.add(sameStorage ? new Column(held.name(), held.type(), both.nullable(), held.parquetType()) : both);
        }
        if (!lacking.isEmpty() || !added.isEmpty()) {
            throw new UnsupportedDataException(
                    folder.toString(),
                    "the batch was not appended, since its columns differ: only the folder has " + lacking
                            + ", and only the batch " + added
                            + "; a folder keeps the types of its first batch, which --column-type can set");
        }
        return new Schema(united);
    }

    private static String describe(Column column) {
        return column.name() + " " + column.type();
    }

    private static boolean fits(Column batch, Column held) {
        boolean coarser = batch.type().kind() == ColumnType.Kind.TIMESTAMP
                && held.isInt96()
                && batch.type().utc() == held.type().utc();
        boolean sameLength = !held.type().equals(ColumnType.BINARY)
                || !batch.type().equals(ColumnType.BINARY)
                || lengthOf(held) == lengthOf(batch);
        return batch.isAlwaysNull()
                || held.isAlwaysNull()
                || coarser
                || (describe(batch).equals(describe(held)) && sameLength);
    }

    private static int lengthOf(Column binary) {
        return ParquetTypes.of(binary).asPrimitiveType().getTypeLength();
    }

    /** The folder's own come first, so that their order holds. */
    private Map<String, List<Value>> categoriesOf(List<Column> columns, BatchSource batch) {
        Map<String, Set<Value>> found = new HashMap<>();
        for (Schema schema : List.of(file.schema(), batch.schema())) {
            columns.forEach(column -> {
                Categories listed =
                        schema.column(schema.names().indexOf(column.name())).categories();
                found.computeIfAbsent(column.name(), unused -> new LinkedHashSet<>())
                        .addAll(listed == null ? List.of() : listed.values());
            });
        }
        batch.forEach(rows -> found.forEach((name, values) -> {
            FlatVector own = rows.column(batch.schema().names().indexOf(name)).flat();
            IntStream.range(0, own.size())
                    .mapToObj(own::get)
                    .filter(Objects::nonNull)
                    .forEach(values::add);
        }));
        return found.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> List.copyOf(entry.getValue())));
    }
}
