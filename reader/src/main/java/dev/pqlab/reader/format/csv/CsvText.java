package dev.pqlab.reader.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.CountedStream;
import dev.pqlab.reader.log.Ledger;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Locale;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** A CSV file's text, as UTF-8 bytes and as characters. */
final class CsvText {
    final CountedInput input;
    private final boolean gzipped;
    /** The one given, until opening the text finds a byte order mark that names another. */
    private Charset encoding;

    CsvText(CountedInput input, Charset encoding) {
        this.input = input;
        this.encoding = encoding;
        gzipped = input.name().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    /** Whether the stream that was opened is the file's own bytes. */
    boolean isVerbatim() {
        return !gzipped && encoding.equals(UTF_8);
    }

    InputStream open(Ledger ledger) {
        try {
            InputStream stored = CountedStream.sequential(input, ledger);
            BOMInputStream plain = BOMInputStream.builder()
                    .setInputStream(gzipped ? gunzipped(stored) : stored)
                    .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE, ByteOrderMark.UTF_32LE)
                    .setInclude(true)
                    .get();
            encoding = plain.hasBOM() ? Charset.forName(plain.getBOMCharsetName()) : encoding;
            if (encoding.equals(UTF_8)) {
                return plain;
            }
            return ReaderInputStream.builder()
                    .setReader(new InputStreamReader(plain, encoding.newDecoder()))
                    .setCharset(UTF_8)
                    .get();
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    /** Not the JDK's, which takes a member with a cut header for the end. The buffer keeps requests at their size. */
    private static InputStream gunzipped(InputStream stored) throws IOException {
        return GzipCompressorInputStream.builder()
                .setInputStream(new BufferedInputStream(stored))
                .setDecompressConcatenated(true)
                .get();
    }

    /** Some bytes that were read before and then the stream's, up to a length that only its end can cut short. */
    ByteView read(InputStream in, ByteView before, int length) {
        ByteView bytes = ByteView.allocate(length);
        bytes.buffer().put(before.buffer());
        try {
            int from = before.length();
            return bytes.slice(0, from + in.readNBytes(bytes.array(), from, length - from));
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    private DamagedDataException damaged(IOException cause) {
        String problem =
                cause instanceof CharacterCodingException ? undecodable() : "the gzip data is truncated or damaged";
        return new DamagedDataException(input.location(), problem, cause);
    }

    private String undecodable() {
        return "the text is not valid " + encoding
                + "; name its encoding with --encoding, such as windows-1252 or UTF-16";
    }

    String place(long line) {
        return input.location() + ", line " + line;
    }

    /** Some whole lines, the first of which has the given number. */
    String string(ByteView bytes, long firstLine) {
        String text = new String(bytes.array(), bytes.start(), bytes.length(), UTF_8);
        // Only a replacement character can stand for damage, and only the slower way finds its line.
        return text.indexOf('\uFFFD') < 0 ? text : decode(bytes, firstLine).toString();
    }

    /** The characters of some whole lines, the first of which has the given number. */
    CharBuffer decode(ByteView bytes, long firstLine) {
        CharBuffer text = CharBuffer.allocate(bytes.length());
        boolean valid = !UTF_8.newDecoder().decode(bytes.buffer(), text, true).isError();
        text.flip();
        if (!valid) {
            throw new DamagedDataException(
                    place(firstLine + (text + " ").lines().count() - 1), undecodable());
        }
        return text;
    }
}
