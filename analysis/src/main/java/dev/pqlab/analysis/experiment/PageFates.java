package dev.pqlab.analysis.experiment;

import dev.pqlab.reader.log.PageFate;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up what one read, or one plan, did with a page. */
final class PageFates {
    private final Map<Place, String> maps = new HashMap<>();
    private final Map<Place, List<Skip>> skips;

    /** The column is null for a whole row group, and the row group is {@link Part#NONE} for a whole file. */
    private record Place(
            String file, int rowGroup, @Nullable String column) {}

    PageFates(Trace trace) {
        trace.pages()
                .forEach(pages -> maps.put(new Place(pages.file(), pages.rowGroup(), pages.column()), pages.fates()));
        skips = trace.skips().stream()
                .collect(Collectors.groupingBy(skip -> new Place(skip.file(), skip.rowGroup(), skip.column())));
    }

    PageFate of(StoredPages.Page page, String column) {
        String map = maps.get(new Place(page.file(), page.rowGroup(), column));
        if (map != null) {
            return PageFate.of(map.charAt(page.number()));
        }
        return reasonToSkip(page, column).equals(Optional.of(Skip.Reason.ALL_ROWS_MATCH))
                ? PageFate.PROVEN
                : PageFate.SKIPPED;
    }

    Optional<Skip.Reason> reasonToSkip(StoredPages.Page page, String column) {
        return Stream.of(
                        new Place(page.file(), page.rowGroup(), column),
                        new Place(page.file(), page.rowGroup(), null),
                        new Place(page.file(), Part.NONE, null))
                .flatMap(place -> skips.getOrDefault(place, List.of()).stream())
                .filter(skip -> skip.firstPage() == Part.NONE
                        || (page.number() >= skip.firstPage() && page.number() < skip.firstPage() + skip.pages()))
                .map(Skip::reason)
                .findFirst();
    }
}
