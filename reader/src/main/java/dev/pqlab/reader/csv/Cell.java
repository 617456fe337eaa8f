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
