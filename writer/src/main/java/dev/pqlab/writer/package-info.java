/** Writes rows to a file in a given layout. */
@NullMarked
package dev.pqlab.writer;

import org.jspecify.annotations.NullMarked;
