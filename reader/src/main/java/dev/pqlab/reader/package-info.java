/** Where a query starts: the tables that it names, and the engine that it reads as. */
@NullMarked
package dev.pqlab.reader;

import org.jspecify.annotations.NullMarked;
