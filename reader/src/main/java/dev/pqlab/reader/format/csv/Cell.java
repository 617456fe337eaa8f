package dev.pqlab.reader.format.csv;

import java.util.Arrays;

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

    boolean holds(char letter) {
        boolean found = false;
        for (int at = start; at < end; at++) {
            found |= chars[at] == letter;
        }
        return found;
    }

    /** Whether the field is some text, apart from a byte order mark. */
    boolean spells(char[] text) {
        int from = start < end && chars[start] == '\uFEFF' ? start + 1 : start;
        return end - from == text.length && Arrays.equals(chars, from, end, text, 0, text.length);
    }

    /** Whether some small ASCII letters stand at an offset in the field, in either case. */
    boolean has(String letters, int offset) {
        boolean same = offset >= 0 && start + offset + letters.length() <= end;
        for (int at = 0; same && at < letters.length(); at++) {
            same = (chars[start + offset + at] | ' ') == letters.charAt(at);
        }
        return same;
    }

    /** Whether the field is quoted with no comma or space in it. Many writers quote a number or date that has one. */
    boolean hasNeedlessQuotes() {
        boolean needless = quoted;
        for (int at = start; needless && at < end; at++) {
            needless = chars[at] != ',' && chars[at] != ' ';
        }
        return needless;
    }

    @Override
    public String toString() {
        return new String(chars, start, end - start);
    }
}
