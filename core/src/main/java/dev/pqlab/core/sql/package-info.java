/** SQL text parsed and bound to a schema. */
@NullMarked
package dev.pqlab.core.sql;

import org.jspecify.annotations.NullMarked;
