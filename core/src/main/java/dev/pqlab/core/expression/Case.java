package dev.pqlab.core.expression;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.core.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The result of the first branch whose condition holds, or else the last result. Each result is computed only for the
 * rows that take it.
 *
 * @param results one for each condition and one more, all of one type
 */
public record Case(List<Condition> conditions, List<Expression> results) implements Expression {
    @Override
    public ColumnType type() {
        return results.get(0).type();
    }

    @Override
    public List<Term> inputs() {
        List<Term> inputs = new ArrayList<>(conditions);
        inputs.addAll(results);
        return inputs;
    }

    @Override
    public Vector evaluate(Evaluator rows) {
        FlatVector byBranch = FlatVector.of(type(), rows.size());
        int[] placeOfRow = new int[rows.size()];
        int[] open = Marks.allRows(rows.size());
        int openCount = open.length;
        int[] taken = new int[open.length];
        for (int branch = 0; branch < results.size() && openCount > 0; branch++) {
            Condition condition = branch < conditions.size() ? conditions.get(branch) : Junction.TRUE;
            byte[] marks = (openCount == rows.size() || branch == conditions.size()
                            ? rows
                            : rows.select(open, openCount))
                    .marksOf(condition);
            int takenCount = 0;
            int stillOpen = 0;
            for (int i = 0; i < openCount; i++) {
                int row = open[i];
                placeOfRow[row] = byBranch.size() + takenCount;
                taken[takenCount] = row;
                open[stillOpen] = row;
                takenCount += marks[i];
                stillOpen += 1 - marks[i];
            }
            openCount = stillOpen;
            if (takenCount > 0) {
                Expression result = results.get(branch);
                Evaluator takers = result instanceof Literal
                        ? new Evaluator(Batch.of(List.of(), takenCount))
                        : rows.select(taken, takenCount);
                byBranch.append(takers.valuesOf(result).flat(), 0, takenCount);
            }
        }
        return byBranch.select(placeOfRow, rows.size());
    }

    @Override
    public Optional<String> function() {
        return Optional.of("case");
    }

    /** That of all the results that some row could take. */
    @Override
    public Zone zone(Zones zones) {
        List<Zone> possible = new ArrayList<>();
        Verdict verdict = Verdict.MAYBE;
        for (int branch = 0; verdict != Verdict.ALL_ROWS; branch++) {
            verdict = branch < conditions.size() ? conditions.get(branch).judge(zones) : Verdict.ALL_ROWS;
            if (verdict != Verdict.NO_ROWS) {
                possible.add(results.get(branch).zone(zones));
            }
        }
        return possible.stream().reduce(Zone::union).orElseThrow();
    }

    @Override
    public boolean canBeJudged() {
        return inputs().stream().allMatch(Term::canBeJudged);
    }
}
