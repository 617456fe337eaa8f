/** Puts rows in order, in memory or through the disk. */
@NullMarked
package dev.pqlab.writer.order;

import org.jspecify.annotations.NullMarked;
