package dev.pqlab.bench;

import java.util.DoubleSummaryStatistics;

/** How many times as fast pqlab is as one peer, over several measurements. */
final class Ratios {
    private final DoubleSummaryStatistics logarithms = new DoubleSummaryStatistics();

    /** Returns the measurement's own ratio. */
    String add(double pqlabMillis, double peerMillis) {
        logarithms.accept(Math.log(peerMillis / pqlabMillis));
        return Benchmarks.speed(pqlabMillis, peerMillis);
    }

    /** The geometric mean. */
    String mean() {
        return logarithms.getCount() == 0 ? "-" : Benchmarks.speed(1, Math.exp(logarithms.getAverage()));
    }
}
