/** Answers, costs and page maps as text, CSV and JSON. */
@NullMarked
package dev.pqlab.analysis.report;

import org.jspecify.annotations.NullMarked;
