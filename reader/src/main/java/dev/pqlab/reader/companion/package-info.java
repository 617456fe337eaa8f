/** Reads through what lies beside a Parquet file: bitmap indexes, a cube, and copies in other layouts. */
@NullMarked
package dev.pqlab.reader.companion;

import org.jspecify.annotations.NullMarked;
