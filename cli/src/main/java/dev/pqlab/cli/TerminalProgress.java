package dev.pqlab.cli;

import dev.pqlab.core.work.Progress;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error, for a terminal only. Work that ends within a second shows none. */
final class TerminalProgress implements Progress, AutoCloseable {
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int WIDTH = 79;

    @SuppressWarnings("SystemConsoleNull") // Java 17 and 25 both give null when output is redirected.
    private final boolean onTerminal = System.console() != null;

    private final long start = System.nanoTime();
    private @Nullable ProgressBar bar;
    private String stage = "";
    private long total;
    private long done;

    /** Does some work with a bar that is gone when it ends. */
    static <T> T showing(Function<Progress, T> work) {
        try (TerminalProgress progress = new TerminalProgress()) {
            return work.apply(progress);
        }
    }

    @Override
    public synchronized void begin(String name, long steps) {
        close();
        stage = name;
        total = steps;
        done = 0;
    }

    @Override
    public synchronized void advance(long amount) {
        done += amount;
        if (bar == null && onTerminal && System.nanoTime() - start > QUIET_NANOS) {
            bar = new ProgressBarBuilder()
                    .setTaskName(stage)
                    .setInitialMax(total)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(200)
                    .setConsumer(new ConsoleProgressBarConsumer(System.err, WIDTH))
                    .hideEta()
                    .clearDisplayOnFinish()
                    .build();
        }
        if (bar != null) {
            bar.stepTo(done);
        }
    }

    @Override
    public synchronized void close() {
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
