/** Where bytes come from and go to. */
@NullMarked
package dev.pqlab.core.io;

import org.jspecify.annotations.NullMarked;
