/** What a layout costs a workload: ranked from min and max, predicted from a part, and measured whole. */
@NullMarked
package dev.pqlab.advisor.estimate;

import org.jspecify.annotations.NullMarked;
