package dev.pqlab.bench;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.LongLoops;
import dev.pqlab.reader.decode.DictionaryIds;
import dev.pqlab.reader.input.ByteView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The inner loops of a scan, on one batch. {@link #run} times them with and without the JIT compiler's vector
 * instructions.
 */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@BenchmarkMode(Mode.AverageTime)
@OperationsPerInvocation(Batch.ROWS)
@Warmup(iterations = 3, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class KernelBenchmark {
    private static final int ENTRIES = 3000;
    private static final int WIDTH = 12;

    private final long[] values = new Random(1).longs(Batch.ROWS, 0, 1000).toArray();
    private final byte[] marks = new byte[Batch.ROWS];
    private final int[] ids = new int[Batch.ROWS];
    private final ByteView page = page();
    // Not final, so that the compiler cannot take them for constants.
    private long first = 100;
    private int size = Batch.ROWS;

    /** Dictionary ids, as parquet-java packs them. */
    private static ByteView page() {
        try (RunLengthBitPackingHybridEncoder encoder =
                new RunLengthBitPackingHybridEncoder(WIDTH, 1 << 10, 1 << 20, HeapByteBufferAllocator.getInstance())) {
            for (int id : new Random(1).ints(Batch.ROWS, 0, ENTRIES).toArray()) {
                encoder.writeInt(id);
            }
            byte[] runs = encoder.toBytes().toInputStream().readAllBytes();
            ByteView bytes = ByteView.allocate(1 + runs.length);
            bytes.buffer().put((byte) WIDTH).put(runs);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Benchmark
    public byte[] filter() {
        LongLoops.markRange(values, size, first, first + 200, true, marks);
        return marks;
    }

    @Benchmark
    public int[] unpack() {
        new DictionaryIds(page, ENTRIES).range(0, size, ids, 0);
        return ids;
    }

    @Benchmark
    public BigInteger sum() {
        return LongLoops.sum(values, size);
    }

    static void run(DuckDbPeer unused) throws RunnerException {
        Benchmarks.heading("Loop", "Nanoseconds for each value", "With `-XX:-UseSuperWord`", "Gain");
        for (String loop : List.of("filter", "unpack", "sum")) {
            double vector = nanos(loop, "-XX:+UseSuperWord");
            double scalar = nanos(loop, "-XX:-UseSuperWord");
            Benchmarks.row(
                    loop,
                    String.format(Locale.ROOT, "%.2f", vector),
                    String.format(Locale.ROOT, "%.2f", scalar),
                    Benchmarks.speed(vector, scalar));
        }
    }

    private static double nanos(String loop, String option) throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include(KernelBenchmark.class.getName() + "." + loop)
                        .jvmArgsAppend(option)
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .runSingle()
                .getPrimaryResult()
                .getScore();
    }
}
