package dev.pqlab.advisor.search;

/** Passes along one axis of a node's rows from one end, to find how many bins each query box can skip. */
final class Sweep {
    private final int[] placeOfAxis;

    /** For each related axis, the bounds of the rows passed so far. */
    private final int[][] least;

    private final int[][] greatest;

    /** Takes the bounds of each occupied bin on each related axis, in the order of the pass. */
    Sweep(int[] placeOfAxis, int[][] least, int[][] greatest) {
        this.placeOfAxis = placeOfAxis;
        this.least = least;
        this.greatest = greatest;
        for (int related = 0; related < least.length; related++) {
            for (int step = 1; step < least[related].length; step++) {
                least[related][step] = Math.min(least[related][step], least[related][step - 1]);
                greatest[related][step] = Math.max(greatest[related][step], greatest[related][step - 1]);
            }
        }
    }

    /** How many of the first bins together a box does not reach. */
    int skipped(QueryBox box) {
        int skipped = 0;
        for (QueryBox.Limit limit : box.limits()) {
            int related = placeOfAxis[limit.axis];
            if (related >= 0 && !limit.allows(least[related][skipped], greatest[related][skipped])) {
                for (int high = least[related].length - 1; skipped < high; ) {
                    int middle = (skipped + high) >>> 1;
                    if (limit.allows(least[related][middle], greatest[related][middle])) {
                        high = middle;
                    } else {
                        skipped = middle + 1;
                    }
                }
            }
        }
        return skipped;
    }
}
