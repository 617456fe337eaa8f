/** The store for HDFS, S3 and Hadoop's other file systems. No class here is loaded for local files. */
@NullMarked
package dev.pqlab.core.store.hadoop;

import org.jspecify.annotations.NullMarked;
