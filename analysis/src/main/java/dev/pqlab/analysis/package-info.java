/** Rewrites, experiments, explanations and advice. {@link dev.pqlab.analysis.Workbench} runs each of them. */
@NullMarked
package dev.pqlab.analysis;

import org.jspecify.annotations.NullMarked;
