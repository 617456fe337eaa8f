/** How a table is stored, and whether its metadata is true. */
@NullMarked
package dev.pqlab.analysis.inspect;

import org.jspecify.annotations.NullMarked;
