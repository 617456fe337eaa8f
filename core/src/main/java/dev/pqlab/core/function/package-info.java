/** The operators, casts and functions of SQL, each building a typed expression. */
@NullMarked
package dev.pqlab.core.function;

import org.jspecify.annotations.NullMarked;
