/** Parallel work whose results keep their order. */
@NullMarked
package dev.pqlab.core.work;

import org.jspecify.annotations.NullMarked;
