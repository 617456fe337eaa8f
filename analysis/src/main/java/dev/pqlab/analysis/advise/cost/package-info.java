/** What a layout costs a workload: ranked from min and max, predicted from a part, and measured whole. */
@NullMarked
package dev.pqlab.analysis.advise.cost;

import org.jspecify.annotations.NullMarked;
