import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

// Nested classes, captures, lambdas, and what reflection sees.
public class Classes extends AbstractList<String> {
    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    private int secret = 1;
    final Supplier<Integer> initial = () -> secret;
    public String get(int i) { return "item" + i; }
    public int size() { return 1; }
    public String toString() { return "classes"; }

    class Inner {
        class Deeper { int sum() { return secret++ + ++modCount; } }
        String both() { removeRange(0, 0); return Classes.super.toString() + Classes.this; }
    }
    class Derived extends Inner {
        Derived(int n) {
            int twice = 2 * n;
            Supplier<Integer> early = () -> new Object() { int get() { return twice + secret; } }.get();
            show(early.get());
            super();
        }
    }
    static class Outside extends Inner { Outside(Classes outer) { outer.super(); } }

    @Retention(RetentionPolicy.RUNTIME) @Repeatable(Tags.class)
    @interface Tag { String value() default "none"; long[] sizes() default {1, 'a'}; Class<?> type() default int[].class; Op op() default Op.ADD; }
    @Retention(RetentionPolicy.RUNTIME) @interface Tags { Tag[] value(); }

    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface At { int value(); }
    <@At(1) T extends @At(2) Runnable> @At(3) Inner typed(Map<@At(4) ? extends @At(5) T, int @At(6) [] @At(7) []> map) throws @At(8) Error { return null; }
    record Typed(@At(9) Classes.@At(10) Inner inner) {}

    enum Op implements IntBinaryOperator {
        ADD("+") { public int applyAsInt(int a, int b) { return a + b; } }, FIRST;
        final String[] signs;
        Op(String... signs) { this.signs = signs; }
        public int applyAsInt(int a, int b) { return a; }
    }
    record Range<T extends Comparable<T>>(@Tag("low") T low, T high, long... marks) {
        Range { if (low.compareTo(high) > 0) { T t = low; low = high; high = t; } }
    }
    record Größe(int ä, double 𝒳) {}
    interface Greeter { default String greet() { assert false : "interface"; return "hello"; } }
    interface Source { Object next(); }
    static class Plain { public String next() { return "inherited"; } }
    static class Joined extends Plain implements Source, Greeter { public String greet() { return Greeter.super.greet(); } }

    void captures(long big, String text) {
        class Local {
            final String seen;
            Local() { this(1); }
            Local(int depth) { seen = depth == 0 ? text + big : new Local(depth - 1).seen; }
        }
        class Sub extends Local { Supplier<Local> maker() { return Local::new; } }
        Supplier<Supplier<String>> nested = () -> () -> new Sub().maker().get().seen + secret;
        show(nested.get().get(), new Inner().new Deeper().sum(), new Inner().both(), initial.get());
        show(new Classes().new Inner() { String both() { return text + super.both(); } }.both());
        new Derived(3);
        Supplier<String> parent = super::toString;
        show(parent.get(), new Outside(this).both(), Local.class.getEnclosingMethod().getName());
    }

    @Tag @Tag(value = "b", sizes = 3)
    public static void main(@Tag("p") String[] args) throws Throwable {
        new Classes().captures(1L << 40, "text");
        Function<Integer, int[]> arrays = int[]::new;
        UnaryOperator<int[]> copy = int[]::clone;
        BiFunction<String, Object, String> format = String::format;
        ToLongFunction<String> length = String::length;
        show(copy.apply(arrays.apply(2)), format.apply("<%s>", 1), length.applyAsLong("abc"));
        show(Op.ADD.applyAsInt(1, 2), Op.valueOf("FIRST").signs, Op.ADD.getClass(), Op.values());
        show(new Range<>("z", "a").low(), new Größe(1, 2), new Größe(1, 2).equals(new Größe(1, 2)), ((Source) new Joined()).next());
        try { new Joined().greet(); } catch (AssertionError e) { show(e); }

        int n = args.length + 4;
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) { out.writeObject((IntSupplier & Serializable & Cloneable) () -> n * n); }
        Object back = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        show(((IntSupplier) back).getAsInt(), back instanceof Cloneable);
        MethodHandle max = MethodHandles.lookup().findStatic(Math.class, "max", MethodType.methodType(long.class, long.class, long.class));
        show((long) max.invokeExact(1L, 2L));

        var main = Classes.class.getMethod("main", String[].class);
        for (Tag tag : main.getAnnotationsByType(Tag.class)) show(tag.value(), tag.sizes(), tag.type(), tag.op());
        show(((Tag) main.getParameterAnnotations()[0][0]).value(), Range.class.getRecordComponents()[0].getAnnotation(Tag.class).value());
        show(Range.class.getDeclaredConstructors()[0].getParameters(), Range.class.toGenericString(), Classes.class.getDeclaredClasses().length);
        show(Op.class.getDeclaredConstructors()[0].toGenericString(), Inner.class.getDeclaredFields(), Inner.class.getNestHost());
        var typed = Classes.class.getDeclaredMethod("typed", Map.class);
        var variable = typed.getTypeParameters()[0];
        show(variable.getAnnotations(), variable.getAnnotatedBounds(), typed.getAnnotatedReturnType(), typed.getAnnotatedExceptionTypes());
        show(typed.getAnnotatedParameterTypes(), Typed.class.getMethod("inner").getAnnotatedReturnType(), Typed.class.getDeclaredConstructors()[0].getAnnotatedParameterTypes());
        Runnable outer = () -> { Runnable inner = () -> show((Object[]) Arrays.copyOf(new Error().getStackTrace(), 2)); inner.run(); };
        outer.run();
    }
}
