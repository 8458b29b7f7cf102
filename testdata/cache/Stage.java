import java.io.*;
import java.lang.ref.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.function.*;
import scenes.*;

/**
 * Plays the scenes that its arguments name, each as often as the property "times" says. It starts with the application's
 * copy of them, and "loader" goes on with a new loader's. "loader:A,B" leaves those classes to the application.
 */
public class Stage {
    static class Logger extends ClassLoader {
        final List<String> shared;

        Logger(String... shared) {
            super("logger", Stage.class.getClassLoader());
            this.shared = List.of(shared);
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            System.out.println("asked for ".concat(name));
            if (!name.startsWith("scenes.") || shared.contains(name.substring("scenes.".length()))) return super.loadClass(name, resolve);
            if (findLoadedClass(name) instanceof Class<?> loaded) return loaded;
            try (InputStream in = getResourceAsStream(name.replace('.', '/').concat(".class"))) {
                if (in == null) throw new ClassNotFoundException(name);
                byte[] code = in.readAllBytes();
                return defineClass(name, code, 0, code.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static final int TIMES = Integer.getInteger("times", 3);
    static ClassLoader loader = Stage.class.getClassLoader();

    public static void main(String[] args) throws Exception {
        for (String arg : args) {
            String[] words = arg.split("[:,]");
            switch (words[0]) {
                case "loader" -> loader = new Logger(Arrays.copyOfRange(words, 1, words.length));
                case "unload" -> System.out.println("unloaded: " + unload(false) + " " + unload(true));
                case "keep" -> System.out.println("kept: " + keep());
                case "crowd" -> crowd();
                case "gc" -> System.gc();
                case "cross" -> System.out.println("crossed: " + cross());
                case "serve" -> serve();
                default -> play(arg);
            }
        }
    }

    @SuppressWarnings("unchecked")
    static <T> T create(String name) throws ReflectiveOperationException {
        try {
            return (T) loader.loadClass("scenes.".concat(name)).getConstructor().newInstance();
        } catch (InvocationTargetException e) {
            throw new AssertionError(e.getCause());
        }
    }

    /** Prints each outcome that differs from the last. */
    static void play(String scene) throws Exception {
        Function<String, Object> scenes = create("Scenes");
        String last = null;
        for (int i = 0; i < TIMES; i++) {
            String outcome;
            try {
                outcome = String.valueOf(scenes.apply(scene));
            } catch (RuntimeException | Error e) {
                outcome = i < 3 ? describe(e) : last;
            }
            if (!outcome.equals(last)) System.out.println(scene + ": " + outcome);
            last = outcome;
        }
    }

    static String describe(Throwable e) {
        return e + Arrays.toString(e.getStackTrace()) + (e.getCause() == null ? "" : " because " + describe(e.getCause()));
    }

    /** Hands the application's Token to the present loader's Taker. */
    static Object cross() throws Exception {
        Taking taker = create("Taker");
        int sum = 0;
        try {
            for (int i = 0; i < TIMES; i++) sum += take(taker);
        } catch (LinkageError e) {
            return e;
        }
        return sum;
    }

    static int take(Taking taker) { return taker.take(new Token()); }

    /** Drops the present loader, in a method that may have just used one of its classes. */
    static boolean unload(boolean forGood) throws Exception {
        Reference<?> weak = new WeakReference<>(loader);
        Guest[] guest = {create("Visitor")};
        for (int i = 0; i < TIMES; i++) visit(guest, false);
        if (forGood) loader = Stage.class.getClassLoader();
        visit(guest, true);
        return weak.refersTo(null);
    }

    static void visit(Guest[] guest, boolean last) {
        guest[0].type();
        leave(guest, last);
    }

    static void leave(Guest[] guest, boolean now) {
        if (now) {
            guest[0] = null;
            System.gc();
        }
    }

    /** Drops the present loader but for a class, which compiled code can know without holding it. */
    static boolean keep() throws Exception {
        Reference<?> weak = new WeakReference<>(loader);
        Guest[] guest = {create("Visitor")};
        for (int i = 0; i < TIMES; i++) {
            visit(guest, false); // so that it is learned too
            remember(guest, weak, false);
        }
        loader = Stage.class.getClassLoader();
        return remember(guest, weak, true);
    }

    static boolean remember(Guest[] guest, Reference<?> weak, boolean last) {
        Class<?> type = guest[0].type();
        leave(guest, last);
        return !weak.refersTo(null) && type.getName().equals("scenes.Visitor");
    }

    static final List<Class<?>> CROWD = new ArrayList<>();

    /** Keeps many classes of one name. */
    static void crowd() throws ClassNotFoundException {
        for (int i = 0; i < 100; i++) CROWD.add(new Logger().loadClass("scenes.Element"));
    }

    /** Says how many children it has, for each line of its input. */
    static void serve() throws IOException {
        for (var in = new BufferedReader(new InputStreamReader(System.in)); in.readLine() != null; ) {
            System.out.println("children: " + ProcessHandle.current().children().count());
        }
    }
}
