package dev.pqlab.reader.csv;

/** The characters of one field. One instance is reused for field after field. */
final class Cell {
    char[] chars = {};
    int start;
    int end;
    boolean quoted;

    static Cell of(String text) {
        Cell cell = new Cell();
        cell.chars = text.toCharArray();
        cell.end = text.length();
        return cell;
    }

    boolean isEmpty() {
        return start == end;
    }

    void trim() {
        while (start < end && chars[start] <= ' ') {
            start++;
        }
        while (start < end && chars[end - 1] <= ' ') {
            end--;
        }
    }

    /**
     * Drops the spaces around a field, and then any quotes that they hid from the parser. Returns false if such a quote
     * is left open.
     */
    boolean dropPadding() {
        trim();
        if (isEmpty() || chars[start] != '"') {
            return true;
        }
        String rest = toString().substring(1);
        String inner = rest.substring(0, Math.max(0, rest.length() - 1));
        if (rest.endsWith("\"") && !inner.replace("\"\"", "").contains("\"")) {
            String text = inner.replace("\"\"", "\"");
            text.getChars(0, text.length(), chars, start);
            end = start + text.length();
            quoted = true;
        }
        return rest.contains("\"");
    }

    /** Whether the field is some text, apart from a byte order mark. */
    boolean spells(String text) {
        int from = start < end && chars[start] == '\uFEFF' ? start + 1 : start;
        boolean same = end - from == text.length();
        for (int at = from; same && at < end; at++) {
            same = chars[at] == text.charAt(at - from);
        }
        return same;
    }

    boolean isBlank() {
        return start == end || (chars[start] <= ' ' && isAllSpace());
    }

    private boolean isAllSpace() {
        for (int at = start; at < end; at++) {
            if (chars[at] > ' ') {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return new String(chars, start, end - start);
    }
}
