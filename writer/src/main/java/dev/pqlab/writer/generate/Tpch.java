package dev.pqlab.writer.generate;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchBuilder;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.work.Workers;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One of TPC-H's tables, with money and quantities as DECIMAL(15,2). Its parts are generated on all cores. */
record Tpch<E extends TpchEntity>(TpchTable<E> table, double scale) implements BatchSource {
    private static final double SMALLEST_SCALE = 0.01;
    private static final double LARGEST_SCALE = 10_000;
    /** At scale 1 this makes parts of about 30,000 line items. */
    private static final int PARTS_PER_SCALE = 200;

    static Map<String, BatchSource> tables(double scale) {
        if (!(scale >= SMALLEST_SCALE && scale <= LARGEST_SCALE)) {
            throw new BadRequestException("the scale of tpch must be from 0.01 to 10000");
        }
        Map<String, BatchSource> tables = new LinkedHashMap<>();
        TpchTable.getTables().forEach(table -> tables.put(table.getTableName(), new Tpch<>(table, scale)));
        return tables;
    }

    @Override
    public Schema schema() {
        return new Schema(table.getColumns().stream()
                .map(column -> new Column(column.getColumnName(), typeOf(column), false))
                .toList());
    }

    private ColumnType typeOf(TpchColumn<E> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> ColumnType.BIGINT;
            case INTEGER -> ColumnType.INT;
            case DATE -> ColumnType.DATE;
            case DOUBLE -> ColumnType.decimal(15, 2);
            case VARCHAR -> ColumnType.TEXT;
        };
    }

    @Override
    public void forEach(Consumer<Batch> consumer) {
        int parts = (int) Math.ceil(scale * PARTS_PER_SCALE);
        Workers workers = Workers.allCores();
        workers.map(IntStream.rangeClosed(1, parts).iterator(), 2 * workers.threads(), part -> generate(part, parts))
                .forEachRemaining(batches -> batches.forEach(consumer));
    }

    private List<Batch> generate(int part, int parts) {
        List<Batch> batches = new ArrayList<>();
        List<TpchColumn<E>> columns = table.getColumns();
        for (Iterator<E> rows = table.createGenerator(scale, part, parts).iterator(); rows.hasNext(); ) {
            BatchBuilder batch = new BatchBuilder(schema().types());
            for (; batch.size() < Batch.ROWS && rows.hasNext(); batch.endRow()) {
                E row = rows.next();
                for (int index = 0; index < columns.size(); index++) {
                    append(columns.get(index), row, batch.column(index));
                }
            }
            batches.add(batch.view());
        }
        return batches;
    }

    private void append(TpchColumn<E> column, E row, FlatVector out) {
        switch (column.getType().getBase()) {
            case IDENTIFIER -> ((LongVector) out).append(column.getIdentifier(row));
            case INTEGER -> ((LongVector) out).append(column.getInteger(row));
            case DATE -> ((LongVector) out).append(column.getDate(row));
            // The library holds whole cents, and divides them by 100 on the way out.
            case DOUBLE -> ((LongVector) out).append(Math.round(column.getDouble(row) * 100));
            case VARCHAR -> ((BytesVector) out).append(column.getString(row));
        }
    }
}
