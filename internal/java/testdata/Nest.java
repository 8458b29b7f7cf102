import java.util.function.*;

/** Private access between nested classes, in the language of Java 8. */
public class Nest {
    private int count;
    private static long total;
    private String text = "a";
    private static final int LIMIT = 3;

    private Nest() {}
    private Nest(long start) { total = start; }
    private int next(int by) { return count += by; }
    private static String name() { return "nest"; }

    private class Inner {
        private double share = 0.5;
        private Inner() {}
        private String bump() {
            count++;
            total += 2;
            text += count;
            return text + next(LIMIT) + name();
        }
    }

    private static class Child extends Nest {
        private Child() { super(40); }
        int viaSuper() { return super.next(1) + super.count; }
    }

    private static class Sibling {
        Supplier<Child> maker = Child::new;
        ToIntBiFunction<Nest, Integer> step = Nest::next;
    }

    enum Op {
        ADD(1) { int apply() { return weight() + 1; } };
        private final int weight;
        Op(int weight) { this.weight = weight; }
        int weight() { return weight; }
        abstract int apply();
    }

    interface Greeter {
        default String greet() { return "hi"; }
        default Supplier<String> later() { return () -> greet() + "!"; }
    }

    class Polite implements Greeter {
        public String greet() {
            return new Object() { String get() { return Polite.super.toString().substring(0, 4); } }.get();
        }
    }

    public static void main(String[] args) {
        Nest nest = new Nest() {};
        Inner inner = nest.new Inner();
        inner.share *= 3;
        System.out.println(inner.bump() + " " + inner.share-- + " " + inner.share + " " + total);
        Sibling sibling = new Sibling();
        System.out.println(sibling.maker.get().viaSuper() + " " + sibling.step.applyAsInt(nest, 5) + " " + total);
        System.out.println(Op.ADD.apply() + Op.ADD.weight + " " + nest.new Polite().later().get());
        Supplier<String> own = Nest::name;
        System.out.println(own.get());
    }
}
