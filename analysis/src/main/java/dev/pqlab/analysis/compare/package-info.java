/** Read logs side by side, and a gate on their cost. */
@NullMarked
package dev.pqlab.analysis.compare;

import org.jspecify.annotations.NullMarked;
