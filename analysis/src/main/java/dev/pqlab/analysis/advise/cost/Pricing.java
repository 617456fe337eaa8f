package dev.pqlab.analysis.advise.cost;

import dev.pqlab.core.error.BadRequestException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns what a read does into one number of bytes.
 *
 * @param requestCost the bytes that one request is worth
 */
public record Pricing(long requestCost) {
    public static final Pricing LOCAL = new Pricing(16 << 10);
    private static final Pricing S3 = new Pricing(1 << 20);

    /**
     * The bytes that take DuckDB as long as one more column chunk in a file does. {@code bench/run overhead} measures
     * it.
     */
    public static final int CHUNK_OVERHEAD_BYTES = 2_300;

    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,10}(?:\\.\\d+)?) ?(?:([kmg])(i)?)?b?");
    private static final long HIGHEST_REQUEST_COST = 1L << 34;

    /** A preset, or a size such as {@code 65536} or {@code 64KiB}. */
    public static Pricing parse(String text) {
        Matcher size = SIZE.matcher(text.strip());
        if (size.matches()) {
            int power =
                    size.group(2) == null ? 0 : 1 + "kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT));
            double bytes = Double.parseDouble(size.group(1)) * Math.pow(size.group(3) == null ? 1000 : 1024, power);
            if (bytes <= HIGHEST_REQUEST_COST) {
                return new Pricing(Math.round(bytes));
            }
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "local" -> LOCAL;
            case "s3" -> S3;
            default ->
                throw new BadRequestException(
                        "--request-cost takes local, s3, or up to 16GiB of bytes such as 0 or 64KiB, not \"" + text
                                + "\"");
        };
    }

    /** A price of nothing means that only bytes count. */
    public int chunkOverhead() {
        return requestCost == 0 ? 0 : CHUNK_OVERHEAD_BYTES;
    }

    public double of(Bill bill) {
        return bill.bytes() + bill.requests() * (double) requestCost + bill.chunks() * chunkOverhead();
    }
}
