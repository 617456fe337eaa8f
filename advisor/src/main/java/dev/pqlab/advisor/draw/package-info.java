/** The scans that a user's SQL makes of one table, and others like them with new constants. */
@NullMarked
package dev.pqlab.advisor.draw;

import org.jspecify.annotations.NullMarked;
