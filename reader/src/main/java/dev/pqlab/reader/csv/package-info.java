/** What users can say about a CSV file. */
@NullMarked
package dev.pqlab.reader.csv;

import org.jspecify.annotations.NullMarked;
