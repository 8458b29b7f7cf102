import java.io.*;
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.nio.ByteBuffer;
import java.util.*;

/** The ways of defining a class, and what stack traces and walks say of it. */
public class NativeDefinitions {
    public static class Probe implements Runnable {
        public void run() {
            StackTraceElement top = new Throwable().getStackTrace()[0];
            System.out.println(top.getClassLoaderName() + " " + top.getMethodName() + " " + top.getFileName());
            StackWalker walker = StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES);
            System.out.println(walker.walk(frames -> frames.findFirst().map(f -> f.getMethodName() + " " + f.getByteCodeIndex()).get()).toString());
        }
    }

    static class Loader extends ClassLoader {
        Loader() { super("probing", null); }
        Class<?> define(String name, byte[] bytes, int offset, int length) { return defineClass(name, bytes, offset, length); }
        Class<?> define(ByteBuffer bytes) { return defineClass(null, bytes, null); }
        Class<?> loaded(String name) { return findLoadedClass(name); }
    }

    interface Action { Object call() throws Throwable; }

    static void show(Action action) {
        try {
            System.out.println(action.call());
        } catch (Throwable e) {
            System.out.println(e.toString().replaceAll("(@|0x)\\p{XDigit}+", ""));
        }
    }

    static Object run(Class<?> c) throws Exception {
        ((Runnable) c.getConstructor().newInstance()).run();
        return c.isHidden();
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = NativeDefinitions.class.getResourceAsStream("NativeDefinitions$Probe.class").readAllBytes();
        String name = "NativeDefinitions$Probe";
        Loader loader = new Loader();
        show(() -> loader.define(name, null, 0, 0));
        show(() -> loader.define(name, bytes, 0, -1));
        show(() -> loader.define(name, new byte[4], 2, 3));
        show(() -> loader.define(name, new byte[4], -1, 1));
        show(() -> loader.define(name, bytes, 0, 0));
        show(() -> loader.define(name, bytes, 0, 100));
        show(() -> loader.define("Other", bytes, 0, bytes.length));
        show(() -> loader.loaded(name));
        show(() -> loader.define(ByteBuffer.allocateDirect(bytes.length + 3).position(3).put(bytes).position(3)));
        show(() -> loader.define(name, bytes, 0, bytes.length));
        show(() -> loader.loaded(name).getDeclaringClass());
        show(() -> loader.loaded(name).getNestHost());

        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, false, ClassOption.NESTMATE).lookupClass();
        show(() -> run(hidden));
        show(() -> run(Probe.class));
        show(() -> hidden.getNestHost() + " " + hidden.getNestMembers().length + " " + hidden.getCanonicalName());
        show(() -> hidden.arrayType().getName().replaceAll("0x\\p{XDigit}+", ""));
        show(() -> Class.forName(hidden.getName()));
        show(() -> MethodHandles.lookup().defineClass(bytes));

        show(() -> String.class.getPackage() + " " + Arrays.asList(Package.getPackages()).contains(List.class.getPackage()));
        show(() -> System.mapLibraryName("x"));
        show(() -> ObjectStreamClass.lookup(int[].class).getSerialVersionUID());
        show(() -> { Thread.holdsLock(null); return null; });
        show(() -> { new Object().wait(); return null; });
        show(() -> new Thread().getStackTrace().length);
    }
}
