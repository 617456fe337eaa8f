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
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** A CSV file's text, as UTF-8 bytes and as characters. */
record CsvText(CountedInput input, Charset encoding) {
    /** Stands in for bytes that another encoding cannot decode, until their line is known. It is no Unicode character. */
    private static final char UNDECODABLE = (char) 0xFFFF;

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
            CharsetDecoder decoder = encoding.newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE)
                    .replaceWith(String.valueOf(UNDECODABLE));
            return ReaderInputStream.builder()
                    .setReader(new InputStreamReader(plain, decoder))
                    .setCharset(UTF_8)
                    .get();
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    DamagedDataException damaged(IOException cause) {
        return new DamagedDataException(
                input.location(), "the gzip data is truncated or damaged (" + cause.getMessage() + ")", cause);
    }

    String place(long line) {
        return input.location() + ", line " + line;
    }

    /** Decodes as it is read. If that fails, {@link #decode} names the line. */
    Reader reader(Slice bytes, long firstLine) {
        if (!encoding.equals(UTF_8)) {
            decode(bytes, firstLine);
        }
        return new InputStreamReader(bytes.stream(), UTF_8.newDecoder());
    }

    /** The characters of some whole lines, the first of which has the given number. */
    CharBuffer decode(Slice bytes, long firstLine) {
        CharBuffer text = CharBuffer.allocate(bytes.length());
        boolean valid = !UTF_8.newDecoder().decode(bytes.buffer(), text, true).isError();
        text.flip();
        int standIn = encoding.equals(UTF_8) ? -1 : text.toString().indexOf(UNDECODABLE);
        if (!valid || standIn >= 0) {
            long line = firstLine
                    + (text.subSequence(0, valid ? standIn : text.length()) + " ")
                            .lines()
                            .count()
                    - 1;
            throw new DamagedDataException(
                    place(line),
                    "the text is not valid " + encoding
                            + "; name its encoding with --encoding, such as windows-1252 or UTF-16");
        }
        return text;
    }
}
