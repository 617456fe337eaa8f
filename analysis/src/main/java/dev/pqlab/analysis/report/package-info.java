/** Puts answers, costs, explanations, findings and advice into words and tables. */
@NullMarked
package dev.pqlab.analysis.report;

import org.jspecify.annotations.NullMarked;
