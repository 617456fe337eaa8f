package dev.pqlab.core.store;

/** Another file, of which a subclass changes a part. Closing it closes that file. */
public abstract class ForwardingFile implements StoredFile {
    private final StoredFile file;

    protected ForwardingFile(StoredFile file) {
        this.file = file;
    }

    @Override
    public String location() {
        return file.location();
    }

    @Override
    public long length() {
        return file.length();
    }

    @Override
    public void read(long position, byte[] into, int offset, int length) {
        file.read(position, into, offset, length);
    }

    @Override
    public void close() {
        file.close();
    }
}
