package dev.pqlab.core.sql;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Term;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the conditions of a filter. Tests of one expression are merged, so a range's ends are judged together. */
public final class Conjuncts {
    private final Map<Term, List<Condition>> parts = new LinkedHashMap<>();
    private final Map<Term, Set<String>> texts = new HashMap<>();

    public void add(Condition condition, String sql) {
        for (Condition part : Junction.conjuncts(condition)) {
            Term subject = part instanceof InSet test ? test.operand() : part;
            parts.computeIfAbsent(subject, unused -> new ArrayList<>()).add(part);
            texts.computeIfAbsent(subject, unused -> new LinkedHashSet<>()).add(sql);
        }
    }

    /** Those that can fail come last, so that the others guard them. */
    public List<ScanSpec.Conjunct> merged() {
        return parts.entrySet().stream()
                .map(same -> new ScanSpec.Conjunct(
                        same.getKey() instanceof Condition alone ? alone : Junction.of(true, same.getValue()),
                        String.join(" AND ", requireNonNull(texts.get(same.getKey())))))
                .sorted(Comparator.comparing(conjunct -> conjunct.condition().canFail()))
                .toList();
    }
}
