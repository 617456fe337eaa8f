package dev.pqlab.reader.join;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Comparison;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.Relation;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;

/**
 * A table kept as column families: a row file for each group of columns, each with the row's key. A scan reads the
 * families that it needs, whole, and joins them on that key.
 */
public final class FamilyTable implements Table {
    /** How the name of such a table's folder ends. */
    public static final String SUFFIX = ".families";

    /** The first column of every family. */
    public static final Column KEY = new Column("pqlab_row", ColumnType.BIGINT, false);

    /** In each family's metadata: the places in the table of its other columns. */
    public static final String PLACES_KEY = "pqlab_family_places";

    private final List<Join.Member> families;
    private final List<Home> homes = new ArrayList<>();
    private final Schema schema;

    /** Where one of the table's columns is. */
    private record Home(int place, int family, int source) {}

    /** Closing the table closes the families. */
    public FamilyTable(List<Join.Member> families) {
        this.families = families;
        for (int family = 0; family < families.size(); family++) {
            String places = families.get(family).table().metadata().get(PLACES_KEY);
            if (places == null) {
                throw new UnsupportedDataException(
                        families.get(family).name(), "it is not a column family that an experiment wrote");
            }
            int source = 1;
            for (String place : places.split(",", -1)) {
                homes.add(new Home(Integer.parseInt(place), family, source++));
            }
        }
        homes.sort(Comparator.comparingInt(Home::place));
        schema = new Schema(homes.stream()
                .map(home -> families.get(home.family()).table().schema().column(home.source()))
                .toList());
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long bytes() {
        return families.stream().mapToLong(family -> family.table().bytes()).sum();
    }

    @Override
    public long rows(Ledger ledger) {
        return families.get(0).table().rows(ledger);
    }

    @Override
    public Iterator<Morsel> scan(Scan scan) {
        ScanSpec asked = scan.spec();
        List<Integer> needed = asked.neededSlots().stream()
                .mapToObj(slot -> homes.get(asked.sources().get(slot)).family())
                .distinct()
                .sorted()
                .toList();
        List<Integer> read = needed.isEmpty() ? List.of(0) : needed;
        List<Integer> tableOfSlot = new ArrayList<>();
        List<Integer> sources = new ArrayList<>();
        for (int slot = 0; slot < asked.width(); slot++) {
            Home home =
                    asked.neededSlots().get(slot) ? homes.get(asked.sources().get(slot)) : null;
            tableOfSlot.add(home == null ? 0 : read.indexOf(home.family()));
            sources.add(home != null ? home.source() : slot == asked.rowNumberSlot() ? ScanSpec.ROW_NUMBER : 0);
        }
        ScanSpec spec = new ScanSpec(asked.columns(), sources, List.of(), asked.outputs());
        List<ScanSpec.Conjunct> filter = new ArrayList<>(asked.filter());
        for (int member = 0; member < read.size(); member++) {
            ColumnRef key = new ColumnRef(spec.width(), KEY.type());
            spec = spec.withSlot(KEY, 0);
            tableOfSlot.add(member);
            if (member > 0) {
                filter.add(new ScanSpec.Conjunct(
                        new Comparison(new ColumnRef(asked.width(), KEY.type()), Relation.EQUAL, key), "the row key"));
            }
            // A lookup by position is one in every family.
            if (member > 0 && asked.rowNumberSlot() >= 0) {
                ColumnRef position = new ColumnRef(spec.width(), ColumnType.BIGINT);
                spec = spec.withSlot(ScanSpec.ROW_COLUMN, ScanSpec.ROW_NUMBER);
                tableOfSlot.add(member);
                asked.filter().forEach(conjunct -> {
                    if (conjunct.condition() instanceof InSet test
                            && test.operand().equals(new ColumnRef(asked.rowNumberSlot(), position.type()))) {
                        filter.add(new ScanSpec.Conjunct(new InSet(position, test.set()), conjunct.sql()));
                    }
                });
            }
        }
        Scan joined = scan.of(new ScanSpec(spec.columns(), spec.sources(), filter, spec.outputs()));
        return Iterators.map(
                new Join(read.stream().map(families::get).toList(), joined, tableOfSlot, new HashMap<>()).morsels(),
                morsel -> sink -> morsel.read(batch -> sink.accept(batch.firstColumns(asked.width()))));
    }

    @Override
    public void close() {
        families.forEach(family -> family.table().close());
    }
}
