import java.util.Optional;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** Evaluates formulas with parser combinators. Style: closures and Optionals, called from sites that see many classes. */
public class Combinators {
    record Parsed<T>(T value, int end) {}

    interface Parser<T> {
        Optional<Parsed<T>> parse(String text, int at);

        default <U> Parser<U> map(Function<T, U> f) {
            return (text, at) -> parse(text, at).map(parsed -> new Parsed<>(f.apply(parsed.value), parsed.end));
        }

        default <U> Parser<U> then(Function<T, Parser<U>> next) {
            return (text, at) -> parse(text, at).flatMap(parsed -> next.apply(parsed.value).parse(text, parsed.end));
        }

        default Parser<T> or(Parser<T> other) { return (text, at) -> parse(text, at).or(() -> other.parse(text, at)); }

        /** Parses one or more, and combines them from the left. */
        default Parser<T> chain(Parser<BinaryOperator<T>> operator) { return then(first -> rest(first, operator)); }

        private Parser<T> rest(T left, Parser<BinaryOperator<T>> operator) {
            return operator.then(f -> then(right -> rest(f.apply(left, right), operator))).or(just(left));
        }
    }

    static <T> Parser<T> just(T value) { return (text, at) -> Optional.of(new Parsed<>(value, at)); }

    static <T> Parser<T> lazily(Supplier<Parser<T>> parser) { return (text, at) -> parser.get().parse(text, at); }

    static Parser<Character> character(IntPredicate wanted) {
        return (text, at) -> at < text.length() && wanted.test(text.charAt(at)) ? Optional.of(new Parsed<>(text.charAt(at), at + 1)) : Optional.empty();
    }

    static Parser<BinaryOperator<Long>> operator(char symbol, BinaryOperator<Long> meaning) { return character(c -> c == symbol).map(c -> meaning); }

    static final Parser<Long> NUMBER = character(Character::isDigit).map(c -> (long) c - '0').chain(just((tens, units) -> 10 * tens + units));
    static final Parser<Long> GROUP = character(c -> c == '(').then(open -> lazily(() -> Combinators.SUM))
            .then(value -> character(c -> c == ')').map(close -> value));
    static final Parser<Long> PRODUCT = NUMBER.or(GROUP).chain(operator('*', (a, b) -> a * b));
    static final Parser<Long> SUM = PRODUCT.chain(operator('+', Long::sum).or(operator('-', (a, b) -> a - b)));

    static String formula(Random random, int depth) {
        if (depth == 0) return Integer.toString(random.nextInt(5000));
        String joined = formula(random, depth - 1) + "+-*".charAt(random.nextInt(3)) + formula(random, random.nextInt(depth));
        return random.nextBoolean() ? "(" + joined + ")" : joined;
    }

    public static void main(String[] args) {
        Random random = new Random(9);
        String[] formulas = new String[800];
        java.util.Arrays.setAll(formulas, i -> formula(random, 6));
        Steady.measure(() -> {
            long sum = 0;
            for (String formula : formulas) sum += SUM.parse(formula, 0).orElseThrow().value();
            return sum;
        });
    }
}
