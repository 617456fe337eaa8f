/** The commands, which only parse their options, call the libraries and print. */
@NullMarked
package dev.pqlab.cli;

import org.jspecify.annotations.NullMarked;
