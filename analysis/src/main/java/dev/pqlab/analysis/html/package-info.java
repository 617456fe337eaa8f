/** An experiment's findings, or advice, as one HTML file that needs no network. */
@NullMarked
package dev.pqlab.analysis.html;

import org.jspecify.annotations.NullMarked;
