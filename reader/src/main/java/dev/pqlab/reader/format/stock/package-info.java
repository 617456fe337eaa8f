/** parquet-java's own AvroParquetReader, as the reference for what is fetched. */
@NullMarked
package dev.pqlab.reader.format.stock;

import org.jspecify.annotations.NullMarked;
