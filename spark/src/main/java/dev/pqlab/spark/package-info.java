/** The same writes and scans, spread over Spark's executors. */
@NullMarked
package dev.pqlab.spark;

import org.jspecify.annotations.NullMarked;
