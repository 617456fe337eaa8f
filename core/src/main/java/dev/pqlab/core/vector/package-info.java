/** Columns in memory: primitive arrays, batches of them, and single values. */
@NullMarked
package dev.pqlab.core.vector;

import org.jspecify.annotations.NullMarked;
