/** Finds orders, block sizes, encodings and bloom filters that cost a workload little. */
@NullMarked
package dev.pqlab.advisor.search;

import org.jspecify.annotations.NullMarked;
