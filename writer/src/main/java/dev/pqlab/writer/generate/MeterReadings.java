package dev.pqlab.writer.generate;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.Dictionary;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.writer.order.SeededRandom;
import java.util.List;
import java.util.function.Consumer;

/** Fictional water-meter readings for three billing periods: 3,199 rows for each unit of scale, in period order. */
final class MeterReadings implements BatchSource {
    /** Beyond this, subscriber numbers would outgrow their 32 bits. */
    private static final int LARGEST_SCALE = 1_000_000;

    private static final long SEED = 1246;
    private static final List<Period> PERIODS =
            List.of(new Period("2024-01", 1329), new Period("2024-02", 1035), new Period("2024-03", 835));
    private static final Dictionary REGIONS = ComputedTable.dictionaryOf(
            List.of("north", "east", "center", "center", "center", "south", "west", "center", "center", "east"));
    private static final Dictionary TIERS = ComputedTable.dictionaryOf(List.of("0-10", "10-25", "25-40"));
    private static final Schema SCHEMA = new Schema(List.of(
            new Column("subscriber_id", ColumnType.INT, false),
            new Column("meter_id", ColumnType.TEXT, false),
            new Column("period", ColumnType.TEXT, false),
            new Column("region", ColumnType.TEXT, false),
            new Column("reading_m3", ColumnType.decimal(3, 1), false),
            new Column("tier", ColumnType.TEXT, false)));

    private final int scale;

    private record Period(String name, int rows) {}

    MeterReadings(double scale) {
        if (scale < 1 || scale > LARGEST_SCALE || scale != Math.rint(scale)) {
            throw new BadRequestException("the scale of meters must be a whole number from 1 to " + LARGEST_SCALE);
        }
        this.scale = (int) scale;
    }

    @Override
    public Schema schema() {
        return SCHEMA;
    }

    @Override
    public void forEach(Consumer<Batch> consumer) {
        SeededRandom random = new SeededRandom(SEED);
        for (Period period : PERIODS) {
            int rows = period.rows() * scale;
            for (int first = 0; first < rows; first += Batch.ROWS) {
                consumer.accept(batch(period, first, Math.min(Batch.ROWS, rows - first), random));
            }
        }
    }

    private static Batch batch(Period period, int first, int count, SeededRandom random) {
        LongVector subscribers = new LongVector(count);
        BytesVector meters = new BytesVector(count);
        LongVector readings = new LongVector(count);
        int[] regions = new int[count];
        int[] tiers = new int[count];
        for (int row = 0; row < count; row++) {
            int number = first + row;
            // The reading has under 40 significant bits, so this product is exact and rint rounds it half to even.
            long tenths = (long) Math.rint((5 + random.nextFraction() * 32.0) * 10);
            subscribers.append(10_000L + number);
            meters.append("S-" + (4000 + number));
            readings.append(tenths);
            regions[row] = number % REGIONS.entries().size();
            tiers[row] = tenths <= 100 ? 0 : tenths <= 250 ? 1 : 2;
        }
        return Batch.of(
                List.of(
                        subscribers,
                        meters,
                        RunVector.of(ColumnType.TEXT, Value.of(period.name()), count),
                        new DictionaryVector(REGIONS, regions, count, false),
                        readings,
                        new DictionaryVector(TIERS, tiers, count, false)),
                count);
    }
}
