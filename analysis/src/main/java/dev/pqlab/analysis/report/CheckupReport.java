package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.count;
import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.Document;
import dev.pqlab.analysis.inspect.Checkup;
import dev.pqlab.analysis.inspect.Finding;
import dev.pqlab.analysis.inspect.Saving;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.profile.TableProfile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a table is stored, and then what is wrong with that. CSV has only the first. */
public final class CheckupReport {
    private static final int MOST_COLUMNS_NAMED = 3;

    private CheckupReport() {}

    public static Document of(Checkup checkup) {
        Document profile = ProfileReport.of(checkup.table());
        List<Block> blocks = new ArrayList<>(profile.blocks());
        blocks.addAll(verdict(checkup));
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(profile.fields());
        fields.put("healthy", checkup.findings().isEmpty() && checkup.notSampled() == null);
        fields.put(
                "findings",
                checkup.findings().stream().map(found -> fields(found, checkup)).toList());
        fields.put("not_sampled", checkup.notSampled());
        return new Document(blocks, profile.data(), fields);
    }

    public static List<Block> verdict(Checkup checkup) {
        List<Finding> findings = checkup.findings();
        List<Block> blocks = new ArrayList<>();
        if (checkup.notSampled() != null) {
            blocks.add(Block.text(
                    "Some checks were not made, because the rows could not be read: " + checkup.notSampled()));
        }
        if (findings.isEmpty()) {
            blocks.add(new Block.Lead(
                    checkup.notSampled() != null
                            ? "The footers show no problem."
                            : Checkup.isTiny(checkup.table())
                                    ? "No problems found. The table is too small for its layout to matter."
                                    : "No problems found. To fit the layout to your queries, run pqlab advise."));
            return blocks;
        }
        blocks.add(new Block.Lead(counted(findings.size(), "problem") + " found"
                + (findings.size() == 1
                        ? "."
                        : ". The one that costs " + checkup.rankedFor() + " the most time comes first.")));
        for (int index = 0; index < findings.size(); index++) {
            blocks.add(section(index + 1, findings.get(index), checkup));
        }
        if (!checkup.command().isEmpty()) {
            blocks.add(new Block.Section(aboveCommand(checkup), new Block.Code(String.join("\n", checkup.command()))));
        }
        return blocks;
    }

    private static Block section(int number, Finding found, Checkup checkup) {
        List<String> lines = new ArrayList<>(List.of(found.evidence(), "Cure: " + found.cure()));
        Optional.ofNullable(checkup.preventions().get(found.problem())).ifPresent(lines::add);
        found.savings().forEach(saving -> lines.add("Saves: " + words(saving)));
        return new Block.Section(
                "%d. %s (%s)"
                        .formatted(
                                number, found.problem().title(), found.problem().label()),
                new Block.Text(lines));
    }

    private static String aboveCommand(Checkup checkup) {
        List<Finding> findings = checkup.findings();
        List<String> cured = IntStream.range(0, findings.size())
                .filter(index -> findings.get(index).curedByRewrite())
                .mapToObj(index -> String.valueOf(index + 1))
                .toList();
        String what = cured.size() < findings.size()
                ? "number " + String.join(", ", cured).replaceFirst(", (?=\\d+$)", " and ")
                : cured.size() == 1 ? "it" : "them all";
        TableProfile.Logged log = checkup.table().logged();
        return log == null
                ? "This command writes a new table that cures " + what + ". It leaves yours as it is:"
                : log.format() == TableFormat.ICEBERG
                        ? "This command cures " + what + ", in a new snapshot of the table:"
                        : "In Spark, this cures " + what + ":";
    }

    private static String words(Saving saving) {
        String now = count(saving.now());
        String after = count(saving.after());
        String columns = saving.columns().size() > MOST_COLUMNS_NAMED
                ? "the " + saving.columns().size() + " affected columns"
                : String.join(", ", saving.columns());
        return switch (saving.measure()) {
            case FILES -> "A full scan opens %s instead of %s.".formatted(counted(saving.after(), "file"), now);
            case ROW_GROUPS ->
                "A full scan reads %s instead of %s.".formatted(counted(saving.after(), "row group"), now);
            case STORED_ROWS -> "A full scan reads %s instead of %s.".formatted(counted(saving.after(), "row"), now);
            case FOOTER_BYTES ->
                "A full scan reads about %s of footers instead of %s."
                        .formatted(size(saving.after()), size(saving.now()));
            case COLUMN_BYTES ->
                "A scan of %s reads about %s instead of %s, as measured on a sample."
                        .formatted(columns, size(saving.after()), size(saving.now()));
            case TABLE_BYTES ->
                "The table takes about %s instead of %s, as measured on a sample."
                        .formatted(size(saving.after()), size(saving.now()));
            case LARGEST_FILE_ROWS -> "The largest file has %s rows instead of %s.".formatted(after, now);
            case LARGEST_ROW_GROUP_ROWS -> "The largest row group has %s rows instead of %s.".formatted(after, now);
            case ROWS_KEPT ->
                "A filter on one value of %s reads about %d%% fewer rows."
                        .formatted(columns, 100 * (saving.now() - saving.after()) / saving.now());
        };
    }

    private static Map<String, @Nullable Object> fields(Finding found, Checkup checkup) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("kind", found.problem().label());
        fields.put("evidence", found.evidence());
        fields.put("cure", found.cure());
        fields.put("command", found.curedByRewrite() ? String.join("\n", checkup.command()) : null);
        fields.put("setting", checkup.preventions().get(found.problem()));
        fields.put(
                "savings",
                found.savings().stream()
                        .map(saving -> new TreeMap<>(Map.of(
                                "measure",
                                saving.measure().label(),
                                "columns",
                                saving.columns(),
                                "now",
                                saving.now(),
                                "after",
                                saving.after())))
                        .toList());
        return fields;
    }
}
