/** Lists, reads and replaces files, wherever they lie. */
@NullMarked
package dev.pqlab.core.store;

import org.jspecify.annotations.NullMarked;
