import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** Lambdas, concatenation, records and pattern switches, which the VM links without their bootstrap methods. */
public class CallSites {
    interface Marker {}
    interface Narrow extends Function<String, CharSequence> { String apply(String s); }
    interface Wide { double of(byte b, char c, long l, float f); }
    interface Loud { int NOISE = say("Loud is initialised"); default void other() {} void run(); }
    interface Helper { static String help(int n) { return "help " + n; } private String own() { return "own"; } default Supplier<String> get() { return this::own; } }

    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object any, int[] none) {}
    record Noisy(String name) {
        @Override public boolean equals(Object other) { return say("equals " + name) == 0; }
        @Override public int hashCode() { return say("hash " + name); }
        @Override public String toString() { say("text " + name); return name.equals("null") ? null : name; }
    }
    record Pair(Noisy first, Noisy second) {}

    static int say(String text) { System.out.println(text); return 0; }
    static double sum(int b, int c, float l, double f) { return b + c + l + f; }
    static long twice(long n) { return 2 * n; }
    @SuppressWarnings("unchecked") static <T> T anything(Object o) { return (T) o; }

    public static void main(String[] args) throws Exception {
        lambdas();
        serialization();
        concatenation();
        records();
        for (Object o : new Object[] {null, "a", "b", 1, 2L, new int[0], List.of(), new Empty(), 'c'}) say(kind(o));
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas() {
        Supplier<Runnable> plain = () -> () -> {};
        say("one instance: " + (plain.get() == plain.get()));
        long big = 1L << 40;
        double half = 0.5;
        String text = "t";
        IntFunction<String> captures = n -> text + big + half + n;
        say(captures.apply(3));
        for (Object f : List.of(plain, captures)) {
            Class<?> c = f.getClass();
            say(c.getName().replaceAll("/.*", "") + " " + c.isHidden() + " " + c.isSynthetic() + " " + c.getNestHost() + " "
                + Arrays.stream(c.getDeclaredFields()).map(Field::getName).toList() + Arrays.stream(c.getDeclaredMethods()).map(Method::getName).toList()
                + c.getDeclaredConstructors().length + (c.getProtectionDomain() == CallSites.class.getProtectionDomain()));
        }
        say("" + ((Wide) CallSites::sum).of((byte) -1, 'a', 5L, 1.5f));
        say("" + ((Function<Integer, Long>) CallSites::twice).apply(4) + ((ToDoubleFunction<Character>) CallSites::twice).applyAsDouble('b'));
        say("" + ((ToIntFunction<Object>) CallSites::<Integer>anything).applyAsInt(7) + ((Predicate<Object>) CallSites::<Boolean>anything).test(true));
        ((LongConsumer) CallSites::twice).accept(1);
        say(((IntFunction<String>) Helper::help).apply(1) + new Helper() {}.get().get() + ((Function<String, StringBuilder>) StringBuilder::new).apply("sb"));
        say(((Function<List<?>, String>) List::toString).apply(List.of(1)) + ((UnaryOperator<int[]>) int[]::clone).apply(new int[2]).length);
        Narrow narrow = (Narrow & Marker) s -> s + s;
        say(narrow.apply("x") + ((Function<String, CharSequence>) narrow).apply("y") + (narrow instanceof Marker));
        say("before Loud");
        Loud loud = () -> {};
        try {
            ((Function) (Function<String, Integer>) String::length).apply(1);
        } catch (ClassCastException e) {
            say(e.getMessage().substring(0, 60) + " in " + e.getStackTrace()[0].getMethodName());
        }
        try {
            ((Function<Long, Long>) CallSites::twice).apply(null);
        } catch (NullPointerException e) {
            say("null has no value: " + e.getMessage());
        }
        say("" + ((Supplier<MethodHandles.Lookup>) MethodHandles::lookup).get().lookupClass().getName().startsWith("CallSites"));
    }

    @SuppressWarnings("unchecked")
    static void serialization() throws Exception {
        long offset = 5;
        String prefix = "p";
        List<Function<Integer, ?>> functions = List.of(
            (Function<Integer, String> & Serializable) n -> prefix + (n + offset),
            (Function<Integer, Character> & Serializable) prefix::charAt,
            (Function<Integer, Object> & Serializable) List.of("e")::get,
            (Function<Integer, Object> & Serializable) ArrayList::new);
        for (Object f : functions) {
            Method replace = f.getClass().getDeclaredMethod("writeReplace");
            replace.setAccessible(true);
            say(replace.invoke(f).toString().replaceAll("lambda\\$[^:]*", "lambda"));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(functions);
        for (var f : (List<Function<Integer, ?>>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()) say("" + f.apply(0));
    }

    static void concatenation() {
        String none = null, empty = "", same = "same";
        for (char c : "aé中".toCharArray()) {
            byte b = -3;
            short s = 300;
            say(escaped("" + c + true + b + s + Integer.MIN_VALUE + c + (c * -100000000000L) + (c / 3f) + (c / 7.0) + none + (c > 'a') + "\1\2."));
            say(escaped("中" + c + 1) + escaped(c + "é") + escaped(String.valueOf(c) + (int) c));
        }
        say(((same + empty) == same) + " " + (empty + empty).length() + " " + ((empty + empty) == ""));
        String piece = new StringBuilder("never").append("Interned").toString();
        say(("neverInterned" + same).length() + " " + (piece.intern() == piece));
        say(new Noisy("a") + "," + new Noisy("null") + "," + new Noisy("b"));
    }

    static String escaped(String text) {
        StringBuilder out = new StringBuilder();
        text.chars().forEach(c -> out.append(c < 32 || c > 126 ? "\\" + Integer.toHexString(c) : (char) c));
        return out.toString();
    }

    static void records() {
        record Local(String name) {}
        Supplier<All> make = () -> new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 35, Float.NaN, -0.0, null, List.of(1), null);
        All all = make.get();
        say(all + " " + all.hashCode() + " " + all.equals(make.get()) + all.equals(null) + all.equals("x")
            + all.equals(new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 35, Float.NaN, 0.0, null, List.of(1), null)));
        say(new Empty() + " " + new Empty().hashCode() + new Empty().equals(new Empty()) + new Local("l"));
        Pair pair = new Pair(new Noisy("1"), new Noisy("2"));
        say(pair + " " + pair.hashCode() + pair.equals(new Pair(new Noisy("3"), new Noisy("4"))));
    }

    static String kind(Object o) {
        return switch (o) {
            case null -> "null";
            case String s when s.equals("a") -> "first letter";
            case String s -> switch (s) { case "b" -> "second letter"; case String other -> other; };
            case Integer n -> switch (n) { case 1 -> "one"; case Integer other -> "many"; };
            case Number n -> "number";
            case int[] array -> "array";
            case Collection<?> c -> "collection";
            case Empty() -> "record";
            default -> "other";
        };
    }
}
