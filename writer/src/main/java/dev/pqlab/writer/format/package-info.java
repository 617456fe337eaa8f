/** Encodes rows as Parquet, Avro or CSV. */
@NullMarked
package dev.pqlab.writer.format;

import org.jspecify.annotations.NullMarked;
