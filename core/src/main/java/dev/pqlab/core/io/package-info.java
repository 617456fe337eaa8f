/** Names and kinds of files, and the rules for replacing them. */
@NullMarked
package dev.pqlab.core.io;

import org.jspecify.annotations.NullMarked;
