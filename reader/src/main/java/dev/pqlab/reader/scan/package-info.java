/** What all formats share: open tables, the pieces of a scan, and filtering. */
@NullMarked
package dev.pqlab.reader.scan;

import org.jspecify.annotations.NullMarked;
