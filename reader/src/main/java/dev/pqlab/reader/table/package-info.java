/** Opens the files of a snapshot as one table. */
@NullMarked
package dev.pqlab.reader.table;

import org.jspecify.annotations.NullMarked;
