/** Expressions and conditions bound to columns: how to evaluate them, and what summaries prove about them. */
@NullMarked
package dev.pqlab.core.expression;

import org.jspecify.annotations.NullMarked;
