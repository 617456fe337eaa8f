/** Experiments: every query on every layout with every reader, with the answers checked against each other. */
@NullMarked
package dev.pqlab.analysis.experiment;

import org.jspecify.annotations.NullMarked;
