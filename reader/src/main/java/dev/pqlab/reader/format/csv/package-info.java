/** CSV as people save it: its dialect and types are worked out from the whole file, and never guessed. */
@NullMarked
package dev.pqlab.reader.format.csv;

import org.jspecify.annotations.NullMarked;
