/** Inner equi-joins: the dimensions are read into hash tables, and their keys then narrow the scan of the facts. */
@NullMarked
package dev.pqlab.reader.join;

import org.jspecify.annotations.NullMarked;
