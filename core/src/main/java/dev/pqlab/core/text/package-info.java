/** Values written as text and read back from it. */
@NullMarked
package dev.pqlab.core.text;

import org.jspecify.annotations.NullMarked;
