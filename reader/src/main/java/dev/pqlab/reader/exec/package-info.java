/** What happens to rows after the scan: grouping, ordering and limits. */
@NullMarked
package dev.pqlab.reader.exec;

import org.jspecify.annotations.NullMarked;
