/** What reads used, and what that costs. */
@NullMarked
package dev.pqlab.reader.cost;

import org.jspecify.annotations.NullMarked;
