package dev.pqlab.core.work;

/** Shows how far some long work has come. Each stage ends the one before. */
public interface Progress {
    long UNKNOWN = -1;

    Progress NONE = new Progress() {
        @Override
        public void begin(String stage, long total) {}

        @Override
        public void advance(long amount) {}
    };

    /** The total may be {@link #UNKNOWN}. */
    void begin(String stage, long total);

    /** May be called from any thread. */
    void advance(long amount);
}
