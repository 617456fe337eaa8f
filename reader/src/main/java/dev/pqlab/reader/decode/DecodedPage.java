package dev.pqlab.reader.decode;

import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.input.MalformedException;

/** A page that was decoded whole, because each of its values depends on the one before. */
public record DecodedPage(FlatVector values) implements ValueDecoder {
    @Override
    public void range(int first, int count, FlatVector out) {
        require(first + count);
        out.append(values, first, count);
    }

    @Override
    public void pick(int[] picks, int from, int to, int shift, FlatVector out) {
        require(picks[to - 1] + shift + 1);
        int[] rows = new int[to - from];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = picks[from + i] + shift;
        }
        out.gather(values, rows, rows.length);
    }

    private void require(int count) {
        if (count > values.size()) {
            throw new MalformedException(
                    "the page holds " + values.size() + " values where at least " + count + " are expected");
        }
    }

    @Override
    public long decoded() {
        return values.size();
    }
}
