package dev.pqlab.reader.format.avro;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.MalformedException;
import java.io.EOFException;
import java.io.IOException;
import org.apache.avro.AvroRuntimeException;

/** Runs Avro's decoders, which report damage in many ways. */
final class AvroDamage {
    private AvroDamage() {}

    @FunctionalInterface
    interface Decoding<T> {
        T run() throws IOException;
    }

    /** Names the file, and the part of it, in whatever the work finds wrong. */
    static <T> T reporting(CountedInput input, String what, Decoding<T> work) {
        try {
            return work.run();
        } catch (EOFException e) {
            throw new DamagedDataException(
                    input.location(), "the Avro file is truncated or damaged: its " + what + " ends too soon", e);
        } catch (IOException
                | MalformedException
                | AvroRuntimeException
                | IndexOutOfBoundsException
                | UnsupportedOperationException
                | IllegalArgumentException
                | NullPointerException e) {
            throw new DamagedDataException(
                    input.location(), "the Avro " + what + " is damaged (" + e.getMessage() + ")", e);
        }
    }
}
