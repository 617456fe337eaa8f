/** What all formats share: tables, plans of which rows to visit, and filtering. */
@NullMarked
package dev.pqlab.reader.scan;

import org.jspecify.annotations.NullMarked;
