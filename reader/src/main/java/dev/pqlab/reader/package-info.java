/** Runs a query on a table with a chosen set of reading techniques, and reports what it cost. */
@NullMarked
package dev.pqlab.reader;

import org.jspecify.annotations.NullMarked;
