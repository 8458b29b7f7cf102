package scenes;

import java.util.*;
import java.util.function.*;

/** Each scene shows something that a saved class or saved code could get wrong. The tests edit this text. */
public class Scenes implements Function<String, Object> {
    static int say(String what) {
        System.out.println("initialising ".concat(what));
        return what.length();
    }

    public Object apply(String scene) {
        return switch (scene) {
            case "static" -> Statics.value;
            case "call" -> Callee.call();
            case "inherited" -> Heir.heritage;
            case "new" -> new Made().value;
            case "literal" -> Literal.class;
            case "array" -> new Element[1].length + new Cell[1][2].length;
            case "test" -> test(scene) + " " + test(null);
            case "testNull" -> test(null);
            case "cast" -> cast(new Cast()) != null;
            case "castNull" -> cast(null);
            case "castWrong" -> cast(scene);
            case "field" -> field(new Holder());
            case "fieldNull" -> field(null);
            case "catch" -> caught(scene);
            case "lambda" -> ((Defaulted) () -> scene.length()).twice();
            case "switch" -> kind(new Point(1, "p")) + kind(scene);
            case "record" -> new Point(1, scene) + " " + new Point(2, "q").equals(new Point(2, "q"));
            case "cycle" -> Hen.value + " " + Egg.value;
            case "cycleBack" -> Egg.value + " " + Hen.value;
            case "failing" -> Failing.get();
            case "threads" -> race();
            case "strings" -> interned("an only" + (scene.isEmpty() ? "" : " string")) + " " + (Texts.same() == "a shared string");
            case "loop" -> matches(new String[] {scene, "", scene, "", scene, scene, scene, "", scene, scene});
            case "intern" -> internFirst();
            case "shape" -> new Shape().describe() + new Shape().b + Shape.constant() + new Shape().open();
            case "pass" -> new Passer().pass(new Shape());
            case "interface" -> size(new Bag());
            case "nest" -> new Outer.Inner().peek();
            case "stray" -> new Host.Member().peek();
            case "override" -> sum(new Plain[] {new Plain()}, 200);
            case "sly" -> sum(new Plain[] {new Plain()}, -1);
            case "give" -> Giver.give() == null;
            case "gift" -> Gift.class.getClassLoader().getName();
            case "token" -> Token.class.getClassLoader().getName();
            case "assert" -> asserts();
            case "world" -> world();
            default -> throw new IllegalArgumentException(scene);
        };
    }

    static boolean test(Object x) { return x instanceof Tested; }
    static Object cast(Object x) { return (Cast) x; }
    static int field(Holder holder) { return holder.value; }
    static int size(Sized sized) { return sized.size(); }

    static int flips;

    /** A literal has an empty cell until it is first used. The loop tests for that under a branch, and must read nothing of it sooner. */
    static int matches(String[] words) {
        boolean whole = flips++ % 4 != 3;
        int count = 0;
        for (String word : words) {
            if (whole && "a literal in a loop".length() > word.length()) count++;
        }
        return whole ? count : words.length;
    }

    static String caught(String scene) {
        try {
            return Thrower.raise(scene);
        } catch (Mishap e) {
            return "caught";
        }
    }

    static String kind(Object x) {
        return switch (x) {
            case Point(int n, String s) -> s + n;
            case Tested t -> "tested";
            default -> "other";
        };
    }

    static boolean interned(String made) { return made.intern() == "an only string"; }

    /** No literal of this string has been used before. */
    static boolean internFirst() {
        String made = new StringBuilder("a late").append(" string").toString();
        return made.intern() == made & Texts.late() == made;
    }

    /** Meets a new subclass part of the way through, if the turn is negative. */
    static int sum(Plain[] plain, int turn) {
        int sum = 0;
        for (int i = 0; i < 10; i++) {
            sum += plain[0].value();
            replace(plain, turn < 0 && i == 4);
        }
        return sum;
    }

    static synchronized void replace(Plain[] plain, boolean now) {
        try {
            if (now) plain[0] = (Plain) Class.forName("scenes.Sly").getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static boolean raced;

    /** No thread may see the class before it is initialised. This one asks its loader for nothing meanwhile. */
    static Object race() {
        if (raced) return readSlowly();
        raced = true;
        int[] seen = new int[4];
        Thread[] threads = new Thread[seen.length];
        for (int i = 0; i < threads.length; i++) {
            int own = i;
            threads[i] = new Thread(() -> seen[own] = readSlowly());
        }
        try {
            for (Thread thread : threads) thread.start();
            for (Thread thread : threads) thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return Arrays.toString(seen);
    }

    static int readSlowly() { return Slow.read() + Slow.value; }

    static boolean asserts() {
        boolean on = false;
        assert on = true;
        return on;
    }

    static String world() {
        return String.format("%,.1f %tR %s %s %s %s %d", 1234.5, new Date(0), "title".toUpperCase(), System.getProperty("secret"), System.getenv("SECRET"),
            new java.io.File("").getAbsoluteFile().getName(), Runtime.getRuntime().availableProcessors());
    }
}

class Statics { static int value = Scenes.say("Statics"); }
class Callee { static { Scenes.say("Callee"); } static int call() { return 7; } }
class Ancestor { static int heritage = Scenes.say("Ancestor"); }
class Heir extends Ancestor { static { Scenes.say("Heir"); } }
class Made extends Ancestor { static { Scenes.say("Made"); } int value = 3; }
class Literal { static { Scenes.say("Literal"); } }
class Element {}
class Cell {}
class Tested {}
class Cast {}
class Holder { int value = 4; }
class Mishap extends RuntimeException { Mishap() { super(null, null, false, false); } }
class Thrower { static String raise(String scene) { throw new Mishap(); } }
interface Defaulted { int SAID = Scenes.say("Defaulted"); int get(); default int twice() { return 2 * get(); } }
record Point(int n, String s) {}
class Hen { static int value = Egg.next() + Scenes.say("Hen"); static int next() { return value + 100; } }
class Egg { static int value = Hen.next() + Scenes.say("Egg"); static int next() { return value + 1000; } }
class Texts { static String same() { return "a shared string"; } static String late() { return "a late string"; } }
class Sly extends Plain { public int value() { return 100; } }

class Failing {
    static int value = 1 / (Boolean.getBoolean("fail") ? 0 : 1);
    static int get() { return value; }
}

class Slow {
    static int value;
    static int read() { return value; }

    static {
        for (int i = 0; i < 100; i++) value = read() + 1; // uses the class while that is under way
        java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
        value = 21;
    }
}

class Base { String describe() { return "base"; } }
class Other { String describe() { return "other"; } }
class Passer { String pass(Shape shape) { return take(shape); } String take(Base base) { return base.describe(); } }
interface Sized { int size(); }
class Bag implements Sized { public int size() { return 9; } }

class Shape extends Base {
    int a = 10, b = 20;
    static int constant() { return 30; }
    int open() { return 40; }
}

class Outer {
    private static int secret = 6;
    static class Inner { int peek() { return secret; } }
}

class Host {
    private static int secret = 8;
    static class Member { int peek() { return secret; } }
}
