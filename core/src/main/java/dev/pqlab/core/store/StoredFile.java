package dev.pqlab.core.store;

/** A file that can be read at any position, from many threads at once. */
public interface StoredFile extends AutoCloseable {
    /** How to name the file in a message. */
    String location();

    long length();

    /** One request to storage. Fills the whole range or throws. */
    void read(long position, byte[] into, int offset, int length);

    @Override
    void close();
}
