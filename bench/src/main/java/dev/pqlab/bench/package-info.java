/** Benchmarks that run pqlab and its peers on the same files and cores, and check that they agree. */
@NullMarked
package dev.pqlab.bench;

import org.jspecify.annotations.NullMarked;
