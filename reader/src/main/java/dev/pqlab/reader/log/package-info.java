/** What a read cost: the ledger that counts it and the read log that stores it. */
@NullMarked
package dev.pqlab.reader.log;

import org.jspecify.annotations.NullMarked;
