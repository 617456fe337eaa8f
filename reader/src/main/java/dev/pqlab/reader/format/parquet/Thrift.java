package dev.pqlab.reader.format.parquet;

import dev.pqlab.reader.input.MalformedException;
import java.io.IOException;
import java.io.InputStream;

/** Runs parquet-java's readers of footers, page headers and indexes, which report damage in many ways. */
final class Thrift {
    private Thrift() {}

    /** One of the library's {@code Util.read...} methods. */
    @FunctionalInterface
    interface Reader<T> {
        T read(InputStream in) throws IOException;
    }

    static <T> T read(String what, InputStream in, Reader<T> reader) {
        try {
            return reader.read(in);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw new MalformedException("the " + what + " is damaged and cannot be decoded", e);
        }
    }
}
