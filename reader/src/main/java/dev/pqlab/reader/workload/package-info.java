/** Workloads: the weighted scans that SQL statements make of a table. */
@NullMarked
package dev.pqlab.reader.workload;

import org.jspecify.annotations.NullMarked;
