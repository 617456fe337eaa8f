/** Lists of statements, run against named tables, timed and logged. */
@NullMarked
package dev.pqlab.analysis.workload;

import org.jspecify.annotations.NullMarked;
