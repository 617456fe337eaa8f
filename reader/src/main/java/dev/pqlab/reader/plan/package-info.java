/** What a scan may fetch, decided from summaries before any data is read. */
@NullMarked
package dev.pqlab.reader.plan;

import org.jspecify.annotations.NullMarked;
