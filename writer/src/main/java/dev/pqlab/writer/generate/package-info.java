/** Datasets that are computed instead of stored. */
@NullMarked
package dev.pqlab.writer.generate;

import org.jspecify.annotations.NullMarked;
