package dev.pqlab.reader;

import dev.pqlab.core.error.BadRequestException;
import java.io.Serializable;
import java.util.stream.IntStream;

/**
 * How an engine turns what it needs into requests. All are sizes in bytes.
 *
 * @param mergeGap ranges this far apart or closer become one request
 * @param largestMerge ranges stop merging at this size; 0 for no limit
 * @param footerGuess fetched from the end of a file in the hope that they hold its footer; 0 for just its length
 * @param largestFooterGuess the guess doubles up to this, until it is a thousandth of the file
 * @param wholeFile a file up to this size is fetched whole, in one request
 * @param split the footer is fetched again for each further part of a file of this size; 0 if files are not split
 */
public record Fetching(
        int mergeGap, int largestMerge, int footerGuess, int largestFooterGuess, int wholeFile, int split)
        implements Serializable {
    /** Nothing beyond what is needed. */
    public static final Fetching EXACT = new Fetching(0, 0, 0, 0, 0, 0);

    private static final int SMALLEST_SPLIT = 1 << 16;

    public Fetching {
        if (IntStream.of(mergeGap, largestMerge, footerGuess, largestFooterGuess, wholeFile, split)
                .anyMatch(size -> size < 0)) {
            throw new BadRequestException("a reader's sizes in bytes cannot be negative");
        }
        if (split > 0 && split < SMALLEST_SPLIT) {
            throw new BadRequestException("split_bytes is 0 for no splits, or at least " + SMALLEST_SPLIT);
        }
    }

    public boolean takesWhole(long fileBytes) {
        return fileBytes <= wholeFile;
    }

    /** The size of the first request, which is for the end of a file. */
    public int tailOf(long fileBytes) {
        long guess = footerGuess;
        while (guess > 0 && 2 * guess <= largestFooterGuess && guess < fileBytes / 1000) {
            guess *= 2;
        }
        return (int) (takesWhole(fileBytes) ? fileBytes : guess);
    }

    /** The number, from 0, of the split that holds an offset. */
    public long splitAt(long offset) {
        return split == 0 ? 0 : offset / split;
    }

    public long splitsOf(long fileBytes) {
        return takesWhole(fileBytes) ? 1 : splitAt(fileBytes - 1) + 1;
    }

    /**
     * For a sample whose blocks are smaller than the table's by some factor. Gaps shrink alike, and the file's size is
     * ignored.
     */
    public Fetching forSample(double shrink) {
        return new Fetching((int) (mergeGap / shrink), (int) (largestMerge / shrink), footerGuess, 0, 0, 0);
    }
}
