/** The failures that a user can meet, kept apart by whose fault they are. */
@NullMarked
package dev.pqlab.core.error;

import org.jspecify.annotations.NullMarked;
