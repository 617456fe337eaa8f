package dev.pqlab.reader.format.stock;

import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.CountedStream;
import dev.pqlab.reader.log.Ledger;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Counted input, in the shape that the library reads from. */
record CountedInputFile(CountedInput input, Ledger ledger, CountedStream.Labels labels) implements InputFile {
    @Override
    public long getLength() {
        return input.length();
    }

    @Override
    public SeekableInputStream newStream() {
        CountedStream stream = new CountedStream(input, ledger, labels);
        return new DelegatingSeekableInputStream(stream) {
            @Override
            public long getPos() {
                return stream.position();
            }

            @Override
            public void seek(long position) {
                stream.seek(position);
            }
        };
    }

    @Override
    public String toString() {
        return input.location();
    }
}
