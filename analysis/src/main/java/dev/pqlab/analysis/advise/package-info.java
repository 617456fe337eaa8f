/** Recommends a layout for a workload: searches, writes and measures the best few, and says how to adopt one. */
@NullMarked
package dev.pqlab.analysis.advise;

import org.jspecify.annotations.NullMarked;
