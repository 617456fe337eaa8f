package dev.pqlab.reader.log;

import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * One read from storage, and the needed parts that it covers.
 *
 * @param file the file's name within the table
 */
public record Request(String file, long offset, long length, List<Part> parts, Phase phase) implements Serializable {
    /** What most of the request's bytes are. */
    public Part mainPart() {
        return Collections.max(parts, Comparator.comparingLong(Part::length));
    }

    /** Whether it can be sent at the same time as another. */
    public boolean isSentWith(Request other) {
        return phase == other.phase
                && phase.isBatched()
                && file.equals(other.file)
                && parts.get(0).rowGroup() == other.parts.get(0).rowGroup();
    }
}
