/** Why a query read what it read, from real scans of each of its conditions. */
@NullMarked
package dev.pqlab.analysis.explain;

import org.jspecify.annotations.NullMarked;
