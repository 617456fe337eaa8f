/** A folder of files as one table. */
@NullMarked
package dev.pqlab.reader.folder;

import org.jspecify.annotations.NullMarked;
