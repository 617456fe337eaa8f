/** Statements with which other engines write a layout, offered only where the table keeps its meaning. */
@NullMarked
package dev.pqlab.advisor.recipe;

import org.jspecify.annotations.NullMarked;
