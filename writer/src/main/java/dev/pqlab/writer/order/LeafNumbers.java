package dev.pqlab.writer.order;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sort.Bins;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.LongVector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;

/** A cut tree bound to a table, which gives each row the number of its leaf. Threads may share it. */
final class LeafNumbers implements Function<Batch, LongVector> {
    private final List<Expression> keys = new ArrayList<>();
    private final List<Bins> bins = new ArrayList<>();

    private final Node root;

    /** A leaf, or a test that sends each row one way or the other. */
    private static final class Node {
        private int leaf = -1;
        private int key;
        private int firstHighBin;
        private int nullBin;
        private Node low = this;
        private Node high = this;
        private Node absent = this;
    }

    LeafNumbers(CutTree tree, Schema schema) {
        Map<String, InSet> tests = new LinkedHashMap<>();
        tree.steps().stream()
                .filter(step -> !CutTree.isLeaf(step))
                .forEach(step -> tests.computeIfAbsent(step, unused -> bind(step, schema)));
        Map<Expression, TreeSet<Value>> cuts = new LinkedHashMap<>();
        tests.values()
                .forEach(test -> cuts.computeIfAbsent(test.operand(), unused -> new TreeSet<>())
                        .addAll(test.set().cuts()));
        List<List<Value>> ascending = cuts.values().stream().map(List::copyOf).toList();
        cuts.forEach((key, values) -> {
            keys.add(key);
            bins.add(new Bins(key.type(), values));
        });
        // Going backwards, both branches of a test are complete when it is reached.
        Deque<Node> complete = new ArrayDeque<>();
        int leaves = tree.leaves();
        for (int step = tree.steps().size() - 1; step >= 0; step--) {
            InSet test = tests.get(tree.steps().get(step));
            Node node = new Node();
            if (test == null) {
                node.leaf = --leaves;
            } else {
                Node passing = complete.pop();
                Node failing = complete.pop();
                ValueSet set = test.set();
                node.key = keys.indexOf(test.operand());
                node.nullBin = bins.get(node.key).nullBin();
                node.firstHighBin = set.cuts().isEmpty()
                        ? node.nullBin
                        : Collections.binarySearch(
                                        ascending.get(node.key), set.cuts().get(0))
                                + 1;
                node.low = set.startsInside() ? passing : failing;
                node.high = set.startsInside() ? failing : passing;
                node.absent = set.hasNull() ? passing : failing;
            }
            complete.push(node);
        }
        root = complete.pop();
    }

    private static InSet bind(String step, Schema schema) {
        try {
            Query query = SqlStatement.parse("SELECT * FROM t WHERE\n" + step).bind(new Schema(schema.columns()));
            if (query.scan().filter().size() == 1
                    && query.scan().conditions().get(0) instanceof InSet test
                    && test.set().cuts().size() <= 1
                    && query.scan().rowNumberSlot() < 0
                    && query.order().isEmpty()
                    && query.rowsNeeded() == Query.NO_LIMIT) {
                return test;
            }
            throw new BadRequestException(
                    "a step compares one key with one constant by <, <=, > or >=, tests it for null, or is \"%s\" or \"%s\""
                            .formatted(CutTree.ROW_GROUP, CutTree.PAGE));
        } catch (BadRequestException e) {
            throw new BadRequestException("cannot cut by \"" + step + "\": " + e.getMessage(), e);
        }
    }

    @Override
    public LongVector apply(Batch batch) {
        Evaluator rows = new Evaluator(batch);
        int[][] binOfRow = new int[keys.size()][];
        Arrays.setAll(binOfRow, key -> bins.get(key).of(rows.valuesOf(keys.get(key))));
        LongVector leaves = new LongVector(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            Node node = root;
            while (node.leaf < 0) {
                int bin = binOfRow[node.key][row];
                node = bin < node.firstHighBin ? node.low : bin == node.nullBin ? node.absent : node.high;
            }
            leaves.append(node.leaf);
        }
        return leaves;
    }
}
