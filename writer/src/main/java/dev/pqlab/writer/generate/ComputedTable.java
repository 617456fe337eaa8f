package dev.pqlab.writer.generate;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.Dictionary;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A table whose every value is a function of its row's number. */
final class ComputedTable implements BatchSource {
    private final long rows;
    private final List<Column> columns = new ArrayList<>();
    private final List<Filler> fillers = new ArrayList<>();

    @FunctionalInterface
    private interface Filler {
        Vector fill(long first, int count);
    }

    ComputedTable(long rows) {
        this.rows = rows;
    }

    /** Some rows times a scale. */
    static long scaled(String dataset, long rows, double scale) {
        if (!(scale >= 0.001 && scale <= 100_000)) {
            throw new BadRequestException("the scale of " + dataset + " must be from 0.001 to 100000");
        }
        return Math.round((double) rows * scale);
    }

    /** A number below a bound that looks random, and differs from one stream to another. */
    static long draw(long row, int stream, long bound) {
        return Long.remainderUnsigned(HashCommon.murmurHash3(row * 64 + stream + 1), bound);
    }

    private ComputedTable add(String name, ColumnType type, Filler filler) {
        columns.add(new Column(name, type, false));
        fillers.add(filler);
        return this;
    }

    ComputedTable exact(String name, ColumnType type, LongUnaryOperator units) {
        return add(name, type, (first, count) -> {
            LongVector values = new LongVector(count);
            LongStream.range(first, first + count).map(units).forEach(values::append);
            return values;
        });
    }

    ComputedTable real(String name, LongToDoubleFunction number) {
        return add(name, ColumnType.DOUBLE, (first, count) -> {
            DoubleVector values = new DoubleVector(count);
            LongStream.range(first, first + count).mapToDouble(number).forEach(values::append);
            return values;
        });
    }

    ComputedTable text(String name, List<String> words, LongUnaryOperator choice) {
        Dictionary dictionary = dictionaryOf(words);
        return add(
                name,
                ColumnType.TEXT,
                (first, count) -> new DictionaryVector(
                        dictionary,
                        LongStream.range(first, first + count)
                                .map(choice)
                                .mapToInt(Math::toIntExact)
                                .toArray(),
                        count,
                        false));
    }

    static Dictionary dictionaryOf(List<String> words) {
        BytesVector entries = new BytesVector(words.size());
        words.forEach(entries::append);
        return new Dictionary(entries);
    }

    /** The prefix followed by each number below the count, in two digits, or in four if there are over 100. */
    static List<String> numbered(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> prefix + String.valueOf(10_000 + number).substring(count > 100 ? 1 : 3))
                .toList();
    }

    @Override
    public Schema schema() {
        return new Schema(columns);
    }

    @Override
    public void forEach(Consumer<Batch> consumer) {
        for (long first = 0; first < rows; first += Batch.ROWS) {
            long start = first;
            int count = (int) Math.min(Batch.ROWS, rows - first);
            consumer.accept(Batch.of(
                    fillers.stream().map(filler -> filler.fill(start, count)).toList(), count));
        }
    }
}
