package dev.pqlab.core.sort;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.Vector;
import java.util.Arrays;
import java.util.Collection;

/** Numbers values by how many of some ascending cuts they have reached. Null comes after the last bin of values. */
public final class Bins {
    private final FlatVector cuts;

    /** The cuts are distinct, and ascending. */
    public Bins(ColumnType type, Collection<Value> cuts) {
        this.cuts = FlatVector.of(type, cuts.size());
        cuts.forEach(this.cuts::append);
    }

    public int nullBin() {
        return cuts.size() + 1;
    }

    /** The bin of each row. */
    public int[] of(Vector values) {
        int[] bins = new int[values.size()];
        if (values instanceof DictionaryVector encoded) {
            int[] ofEntry = encoded.dictionary().derive(this, int[].class, this::of);
            Arrays.setAll(bins, row -> ofEntry[encoded.ids()[row]]);
        } else {
            FlatVector flat = values.flat();
            Arrays.setAll(bins, row -> of(flat, row));
        }
        return bins;
    }

    private int of(FlatVector values, int row) {
        if (values.isNull(row)) {
            return nullBin();
        }
        int low = 0;
        for (int high = cuts.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (values.compare(row, cuts, middle) >= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
