import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Proves goals by unification. Style: instanceof chains, continuations, and a trail that is undone. */
public class Logic {
    static final class Variable { Object bound; }
    record Term(String name, Object... parts) {}
    record Rule(int variables, Term head, Term... body) {}

    /** In a rule, an Integer stands for the variable of that number. */
    static final List<Rule> RULES = List.of(
        new Rule(2, new Term("pick", 0, new Term(".", 0, 1), 1)),
        new Rule(4, new Term("pick", 0, new Term(".", 1, 2), new Term(".", 1, 3)), new Term("pick", 0, 2, 3)),
        new Rule(0, new Term("shuffle", "nil", "nil")),
        new Rule(4, new Term("shuffle", 0, new Term(".", 1, 2)), new Term("pick", 1, 0, 3), new Term("shuffle", 3, 2)));

    private final List<Variable> trail = new ArrayList<>();

    static Object follow(Object value) {
        while (value instanceof Variable variable && variable.bound != null) value = variable.bound;
        return value;
    }

    static Object fresh(Object pattern, Variable[] variables) {
        if (pattern instanceof Integer n) return variables[n] != null ? variables[n] : (variables[n] = new Variable());
        if (!(pattern instanceof Term term)) return pattern;
        Object[] parts = new Object[term.parts.length];
        for (int i = 0; i < parts.length; i++) parts[i] = fresh(term.parts[i], variables);
        return new Term(term.name, parts);
    }

    boolean unify(Object left, Object right) {
        left = follow(left);
        right = follow(right);
        if (left == right) return true;
        if (left instanceof Variable variable) {
            variable.bound = right;
            return trail.add(variable);
        }
        if (right instanceof Variable) return unify(right, left);
        if (!(left instanceof Term a && right instanceof Term b)) return left.equals(right);
        if (!a.name.equals(b.name)) return false;
        for (int i = 0; i < a.parts.length; i++) {
            if (!unify(a.parts[i], b.parts[i])) return false;
        }
        return true;
    }

    boolean prove(Term goal, BooleanSupplier then) {
        for (Rule rule : RULES) {
            if (!rule.head.name.equals(goal.name)) continue;
            int mark = trail.size();
            Variable[] variables = new Variable[rule.variables];
            if (unify(goal, fresh(rule.head, variables)) && proveAll(rule.body, 0, variables, then)) return true;
            while (trail.size() > mark) trail.removeLast().bound = null;
        }
        return false;
    }

    boolean proveAll(Term[] goals, int from, Variable[] variables, BooleanSupplier then) {
        if (from == goals.length) return then.getAsBoolean();
        return prove((Term) fresh(goals[from], variables), () -> proveAll(goals, from + 1, variables, then));
    }

    public static void main(String[] args) {
        Steady.measure(() -> {
            Object letters = "nil";
            for (String letter : "a b c d e f g".split(" ")) letters = new Term(".", letter, letters);
            Variable answer = new Variable();
            long[] sum = {0};
            new Logic().prove(new Term("shuffle", letters, answer), () -> {
                for (Object rest = follow(answer); rest instanceof Term cell; rest = follow(cell.parts[1])) {
                    sum[0] = sum[0] * 31 + follow(cell.parts[0]).hashCode();
                }
                return false;
            });
            return sum[0];
        });
    }
}
