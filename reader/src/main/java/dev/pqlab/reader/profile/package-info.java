/** How a table is stored, as its footers and indexes say. */
@NullMarked
package dev.pqlab.reader.profile;

import org.jspecify.annotations.NullMarked;
