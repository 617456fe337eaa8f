/** Finds orders, block sizes, encodings and bloom filters that cost a workload little. */
@NullMarked
package dev.pqlab.analysis.advise.search;

import org.jspecify.annotations.NullMarked;
