/** Rows of a table that are held in memory, to try layouts on. */
@NullMarked
package dev.pqlab.advisor.sample;

import org.jspecify.annotations.NullMarked;
