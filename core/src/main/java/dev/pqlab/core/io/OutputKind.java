package dev.pqlab.core.io;

import java.util.HexFormat;

/** What pqlab writes, and how it knows an earlier output of the same kind, which it may replace without being told to. */
public enum OutputKind {
    /** A rewritten table. It may be the only one with its rows, so none is taken for pqlab's own. */
    COPY("", "; pass --overwrite to replace it"),
    /** A table of a run. Like a dataset, it has no mark, and the caller says whether it can be made again. */
    RUN_TABLE("", OutputKind.NOT_OF_A_RUN),
    DATASET("", " and was not generated; choose another folder, or pass --overwrite"),
    RUN_RECORD("# Files that pqlab run wrote, and so may replace. Version 1", OutputKind.NOT_OF_A_RUN),
    RUN_REPORT(" - pqlab</title>", OutputKind.NOT_OF_A_RUN),
    READ_LOG("{\"record\":\"read\"", " and is not a read log; choose another name for the log"),
    ADVICE("Written by pqlab advise", " and is not unedited advice; choose another name, or pass --overwrite");

    private static final String NOT_OF_A_RUN =
            " and is not as a run left it; choose another --out, or pass --overwrite";

    /** Follows "exists" in the refusal to replace a file. */
    final String refusal;

    private final String mark;

    OutputKind(String mark, String refusal) {
        this.mark = mark;
        this.refusal = refusal;
    }

    /** The text that every such file has near its start; empty for tables. */
    public String mark() {
        return mark;
    }

    /** The mark with a checksum, for the first line of a file that people may edit. The text is the rest of that file. */
    public String markFor(String text) {
        return mark + " (" + HexFormat.of().toHexDigits(text.hashCode()) + ")";
    }

    boolean isTable() {
        return mark.isEmpty();
    }

    boolean marks(String text) {
        String[] lines = text.split("\n", 2);
        return switch (this) {
            case COPY, RUN_TABLE, DATASET -> false;
            case RUN_RECORD -> lines[0].strip().equals(mark);
            case RUN_REPORT -> text.contains(mark) && !ADVICE.marks(text);
            case READ_LOG -> text.startsWith(mark);
            case ADVICE ->
                lines.length == 2 && (lines[0].endsWith(markFor(lines[1])) || lines[1].startsWith("<!-- " + mark));
        };
    }
}
