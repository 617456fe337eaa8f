/** The one door to the bytes, which records every request. */
@NullMarked
package dev.pqlab.reader.input;

import org.jspecify.annotations.NullMarked;
