/** Answers, costs, explanations, findings and advice as text, CSV and JSON. */
@NullMarked
package dev.pqlab.analysis.report;

import org.jspecify.annotations.NullMarked;
