package dev.pqlab.reader.log;

import java.io.Serializable;

/**
 * The fate of each data page of one column chunk.
 *
 * @param fates one {@link PageFate#symbol} for each page
 */
public record PageMap(String file, int rowGroup, String column, String fates) implements Serializable {}
