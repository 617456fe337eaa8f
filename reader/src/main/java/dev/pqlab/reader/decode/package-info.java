/** Parquet's encodings and codecs. Decoders read or skip, and know nothing of filters or files. */
@NullMarked
package dev.pqlab.reader.decode;

import org.jspecify.annotations.NullMarked;
