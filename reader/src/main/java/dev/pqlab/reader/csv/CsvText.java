package dev.pqlab.reader.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.CountedStream;
import dev.pqlab.reader.input.Slice;
import dev.pqlab.reader.log.Ledger;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** A CSV file's text, as UTF-8 bytes and as characters. */
record CsvText(CountedInput input, Charset encoding) {
    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    /** Whether the stream is the file's own bytes. */
    boolean isVerbatim() {
        return !isGzipped() && encoding.equals(UTF_8);
    }

    private boolean isGzipped() {
        return input.name().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    InputStream open(Ledger ledger) {
        try {
            InputStream stored = CountedStream.sequential(input, ledger);
            InputStream plain = isGzipped() ? new GZIPInputStream(stored, GZIP_BUFFER_BYTES) : stored;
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

    DamagedDataException damaged(IOException cause) {
        return new DamagedDataException(
                input.location(),
                cause instanceof CharacterCodingException
                        ? undecodable()
                        : "the gzip data is truncated or damaged (" + cause.getMessage() + ")",
                cause);
    }

    private String undecodable() {
        return "the text is not valid " + encoding
                + "; name its encoding with --encoding, such as windows-1252 or UTF-16";
    }

    String place(long line) {
        return input.location() + ", line " + line;
    }

    /** Decodes as it is read. If that fails, {@link #decode} names the line. */
    static Reader reader(Slice bytes) {
        return new InputStreamReader(bytes.stream(), UTF_8.newDecoder());
    }

    /** The characters of some whole lines, the first of which has the given number. */
    CharBuffer decode(Slice bytes, long firstLine) {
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
