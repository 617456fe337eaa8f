package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.expression.Zone;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.log.Ledger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;

/**
 * How one column chunk is stored, from the footer and its indexes alone.
 *
 * @param encodings of the data pages, as far as the footer tells them from those of levels and dictionaries
 * @param countsNaN whether its statistics count at least one NaN
 * @param pageZones empty if there is no page index that can be trusted
 */
public record ChunkFacts(
        Leaf leaf,
        int rowGroup,
        long storedBytes,
        long plainBytes,
        String codec,
        Set<String> encodings,
        OptionalLong pages,
        Optional<Zone> statistics,
        List<Zone> pageZones,
        boolean bloomFilter,
        boolean countsNaN) {
    /** The facts of each chunk of a file, row group by row group. */
    public static void forEach(ParquetTable table, Predicate<Leaf> wanted, Consumer<ChunkFacts> consumer) {
        Footer footer = table.footer();
        for (int rowGroup = 0; rowGroup < footer.rowGroups(); rowGroup++) {
            for (Leaf leaf : footer.columns().leaves()) {
                if (wanted.test(leaf) && footer.endRow(rowGroup) > footer.firstRow(rowGroup)) {
                    consumer.accept(of(table.chunk(rowGroup, leaf), table.input()));
                }
            }
        }
    }

    private static ChunkFacts of(ChunkMetadata chunk, CountedInput input) {
        try {
            Optional<ByteView> offsets = chunk.offsetIndex().map(part -> input.fetch(part, new Ledger()));
            Optional<PageDirectory> directory = offsets.map(bytes -> PageDirectory.ofOffsetIndex(chunk, bytes));
            List<Zone> zones = chunk.columnIndex()
                    .filter(part -> chunk.leaf().maxRepetition() == 0)
                    .flatMap(part ->
                            PageIndex.read(chunk, input.fetch(part, new Ledger()), offsets.orElseThrow(), fault -> {}))
                    .map(PageIndex::zones)
                    .orElse(List.of());
            ColumnMetaData stored = chunk.stored();
            return new ChunkFacts(
                    chunk.leaf(),
                    chunk.rowGroup(),
                    stored.getTotal_compressed_size(),
                    stored.getTotal_uncompressed_size(),
                    stored.getCodec().name().toLowerCase(Locale.ROOT),
                    chunk.dataEncodings()
                            .map(encoding -> label(encoding, chunk))
                            .collect(Collectors.toCollection(TreeSet::new)),
                    directory.map(pages -> OptionalLong.of(pages.size())).orElse(chunk.dataPages()),
                    chunk.leaf().maxRepetition() > 0 ? Optional.empty() : ChunkZones.ofChunk(chunk),
                    zones,
                    chunk.bloomFilterOffset().isPresent(),
                    stored.isSetStatistics() && stored.getStatistics().getNan_count() > 0);
        } catch (MalformedException e) {
            throw e.at(chunk.place());
        }
    }

    /** A footer that does not count pages by encoding lists PLAIN for a dictionary page too. */
    private static String label(Encoding encoding, ChunkMetadata chunk) {
        if (encoding == Encoding.PLAIN
                && chunk.dataPages().isEmpty()
                && chunk.dataEncodings().anyMatch(PageReader::isDictionary)) {
            return "plain?";
        }
        return PageReader.isDictionary(encoding)
                ? "dictionary"
                : encoding.name().toLowerCase(Locale.ROOT);
    }
}
