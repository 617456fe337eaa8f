/** Which files are a table, and what is known of each before it is opened. */
@NullMarked
package dev.pqlab.reader.snapshot;

import org.jspecify.annotations.NullMarked;
