/** What the build runs to make the packaged command start sooner. */
@NullMarked
package dev.pqlab.dist;

import org.jspecify.annotations.NullMarked;
