/** The Parquet scan: footers, plans for each row group, and the pages that they lead to. */
@NullMarked
package dev.pqlab.reader.format.parquet;

import org.jspecify.annotations.NullMarked;
