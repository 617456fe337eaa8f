package dev.pqlab.reader.plan;

import dev.pqlab.reader.log.Skip;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * What one scan may fetch of one file, as far as the snapshot and the footer decide it. Making it reads no more than the footer.
 *
 * @param file the file's name, as logs have it
 * @param dropped whether the snapshot proves that none of its rows match, so that it is not opened
 * @param rowGroups in order; empty for a dropped file, and for one that can only be read whole
 */
public record FilePlan(String file, boolean dropped, List<RowGroupPlan> rowGroups) {
    public List<RowGroupPlan> kept() {
        return rowGroups.stream().filter(RowGroupPlan::isKept).toList();
    }

    /** The part for a range of row groups. Reading the parts in turn logs what reading the whole does. */
    public FilePlan slice(int firstRowGroup, int endRowGroup) {
        return new FilePlan(
                file,
                dropped,
                rowGroups.stream()
                        .filter(group -> group.index() >= firstRowGroup && group.index() < endRowGroup)
                        .toList());
    }

    /** With fewer row groups kept, for a read that only estimates. The test is asked about each kept one, in order. */
    public FilePlan thinned(Predicate<RowGroupPlan> stays) {
        List<RowGroupPlan> thinned = new ArrayList<>();
        rowGroups.forEach(group ->
                thinned.add(!group.isKept() || stays.test(group) ? group : group.droppedFor(Skip.Reason.LIMIT)));
        return new FilePlan(file, dropped, thinned);
    }
}
