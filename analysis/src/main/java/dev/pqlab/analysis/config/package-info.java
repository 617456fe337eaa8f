/** The YAML files that users write, and the readers that they can name. */
@NullMarked
package dev.pqlab.analysis.config;

import org.jspecify.annotations.NullMarked;
