/** Stable ordering of rows in memory. */
@NullMarked
package dev.pqlab.core.sort;

import org.jspecify.annotations.NullMarked;
