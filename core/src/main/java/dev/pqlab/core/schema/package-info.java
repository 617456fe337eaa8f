/** Column types and table schemas. */
@NullMarked
package dev.pqlab.core.schema;

import org.jspecify.annotations.NullMarked;
