package dev.pqlab.writer.generate;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.BatchSource;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A fictional star: a million sales for each unit of scale, in date order, with their dates, products and categories. */
final class Sales {
    private static final LocalDate FIRST_DAY = LocalDate.of(2020, 1, 1);
    private static final int DAYS = 1827;
    private static final int PRODUCTS = 2000;
    private static final int STORES = 50;
    private static final List<String> CATEGORIES = List.of(
            "bakery",
            "books",
            "candy",
            "cleaning",
            "coffee",
            "dairy",
            "fish",
            "flowers",
            "frozen",
            "fruit",
            "garden",
            "juice",
            "meat",
            "paper",
            "pasta",
            "pets",
            "spices",
            "tea",
            "toys",
            "vegetables");
    private static final List<String> WEEKDAYS =
            List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday");

    private Sales() {}

    static Map<String, BatchSource> tables(double scale) {
        long rows = ComputedTable.scaled("sales", 1_000_000, scale);
        Map<String, BatchSource> tables = new LinkedHashMap<>();
        tables.put(
                "sales",
                new ComputedTable(rows)
                        .exact("order_id", ColumnType.BIGINT, row -> ComputedTable.draw(row, 0, 1_000_000_000_000L))
                        .exact("date_key", ColumnType.INT, row -> row * DAYS / rows)
                        .exact("product_key", ColumnType.INT, row -> ComputedTable.draw(row, 1, PRODUCTS))
                        .text(
                                "store",
                                ComputedTable.numbered("store-", STORES),
                                row -> ComputedTable.draw(row, 2, STORES))
                        .text(
                                "channel",
                                List.of("phone", "shop", "shop", "shop", "shop", "shop", "shop", "web", "web", "web"),
                                row -> ComputedTable.draw(row, 3, 10))
                        .exact("quantity", ColumnType.INT, row -> 1 + ComputedTable.draw(row, 4, 10))
                        .exact(
                                "price",
                                ColumnType.decimal(9, 2),
                                row -> 99 + 10 * ComputedTable.draw(ComputedTable.draw(row, 1, PRODUCTS), 5, 500))
                        .real("weight_kg", row -> 0.05 + (double) ComputedTable.draw(row, 6, 1L << 40) / 0x1p38));
        tables.put(
                "dates",
                new ComputedTable(DAYS)
                        .exact("date_key", ColumnType.INT, row -> row)
                        .exact("day", ColumnType.DATE, row -> FIRST_DAY.toEpochDay() + row)
                        .exact(
                                "year",
                                ColumnType.INT,
                                row -> FIRST_DAY.plusDays(row).getYear())
                        .text(
                                "weekday",
                                WEEKDAYS,
                                row -> FIRST_DAY.plusDays(row).getDayOfWeek().getValue() - 1));
        tables.put(
                "products",
                new ComputedTable(PRODUCTS)
                        .exact("product_key", ColumnType.INT, row -> row)
                        .text("product", ComputedTable.numbered("product-", PRODUCTS), row -> row)
                        .exact("category_key", ColumnType.INT, row -> ComputedTable.draw(row, 7, CATEGORIES.size())));
        tables.put(
                "categories",
                new ComputedTable(CATEGORIES.size())
                        .exact("category_key", ColumnType.INT, row -> row)
                        .text("category", CATEGORIES, row -> row));
        return tables;
    }
}
