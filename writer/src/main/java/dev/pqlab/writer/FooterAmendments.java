package dev.pqlab.writer;

import dev.pqlab.core.convention.NewerTypes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.Statistics;

/**
 * What the library's footer lacks, or says in a way that misleads other readers.
 *
 * @param keys the table's, which carry the logical types that the library does not know
 */
record FooterAmendments(List<SortingColumn> sortedBy, Map<String, String> keys) {
    void apply(FileMetaData footer) {
        List<SchemaElement> leaves =
                footer.getSchema().stream().filter(SchemaElement::isSetType).toList();
        // The library labels intervals as UNKNOWN, which tells readers that every value is null.
        footer.getSchema().stream()
                .filter(element -> element.getConverted_type() == ConvertedType.INTERVAL
                        || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE)
                .forEach(SchemaElement::unsetLogicalType);
        if (!sortedBy.isEmpty()) {
            footer.getRow_groups().forEach(group -> group.setSorting_columns(sortedBy));
        }
        Set<SchemaElement> newer = NewerTypes.restore(footer, keys);
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            for (RowGroup group : footer.getRow_groups()) {
                amend(group.getColumns().get(leaf), leaves.get(leaf), newer.contains(leaves.get(leaf)));
            }
        }
    }

    /**
     * Min and max leave NaN out, and Spark ignores the count of NaNs. So it would skip their rows, and such bounds are
     * removed. The order of a newer type is not known.
     */
    private static void amend(ColumnChunk chunk, SchemaElement leaf, boolean newerType) {
        Statistics statistics = chunk.getMeta_data().getStatistics();
        if (statistics == null) {
            return;
        }
        if (newerType || statistics.getNan_count() > 0 || isGeospatial(leaf)) {
            statistics.unsetMin();
            statistics.unsetMax();
            statistics.unsetMin_value();
            statistics.unsetMax_value();
            chunk.unsetColumn_index_offset();
            chunk.unsetColumn_index_length();
        } else if (statistics.isSetMin_value() && statistics.isSetMax_value()) {
            // The library counts NaN just for floats, and gives a bound of zero whichever sign is safer.
            boolean floats = statistics.isSetNan_count();
            statistics.setIs_min_value_exact(!(floats && isZero(statistics.getMin_value())));
            statistics.setIs_max_value_exact(!(floats && isZero(statistics.getMax_value())));
        }
    }

    private static boolean isGeospatial(SchemaElement leaf) {
        return leaf.isSetLogicalType()
                && (leaf.getLogicalType().isSetGEOMETRY()
                        || leaf.getLogicalType().isSetGEOGRAPHY());
    }

    /** The sign is the highest bit of the last byte. */
    private static boolean isZero(byte[] number) {
        return IntStream.range(0, number.length)
                .allMatch(at -> (number[at] & (at == number.length - 1 ? 0x7F : 0xFF)) == 0);
    }
}
