/** What CSV and Avro share: they are read record by record, every field. */
@NullMarked
package dev.pqlab.reader.format;

import org.jspecify.annotations.NullMarked;
