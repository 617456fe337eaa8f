/** Avro container files, and Avro values as columns. */
@NullMarked
package dev.pqlab.reader.format.avro;

import org.jspecify.annotations.NullMarked;
