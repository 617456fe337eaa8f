/** What a command says, apart from how it is shown, and the renderers that show it. Nothing here opens a file. */
@NullMarked
package dev.pqlab.analysis.document;

import org.jspecify.annotations.NullMarked;
