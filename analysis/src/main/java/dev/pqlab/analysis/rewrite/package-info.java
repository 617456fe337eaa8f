/** Rewrites: read a table, write it in a layout, check the copy, and only then give it its name. */
@NullMarked
package dev.pqlab.analysis.rewrite;

import org.jspecify.annotations.NullMarked;
