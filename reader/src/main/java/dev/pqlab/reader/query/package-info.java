/** Runs or plans one statement on its tables. */
@NullMarked
package dev.pqlab.reader.query;

import org.jspecify.annotations.NullMarked;
