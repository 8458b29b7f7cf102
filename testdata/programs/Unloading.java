// flags: -Xmx64m
import java.lang.invoke.*;
import java.lang.management.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** What keeps a class and what does not, and that nothing mistakes a new class for a dead one with the same id. */
public class Unloading {
    static byte[] bytes(String name) {
        try (var in = Unloading.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (java.io.IOException e) {
            throw new AssertionError(e);
        }
    }

    /** Defines its own copy of the named classes, and leaves the rest to another loader that is not its parent. */
    static class Copier extends ClassLoader {
        ClassLoader other;
        final Set<String> own;

        Copier(ClassLoader other, String... own) {
            super(null);
            this.other = other;
            this.own = Set.of(own);
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!own.contains(name)) return other.loadClass(name);
            byte[] code = bytes(name);
            return defineClass(name, code, 0, code.length);
        }
    }

    static final ClassLoader APP = Unloading.class.getClassLoader();

    public static class Doubler implements IntUnaryOperator, Runnable {
        public int applyAsInt(int x) { return 2 * x; }
        public void run() { throw new IllegalStateException("from a copy"); }
        public static int triple(int x) { return 3 * x; }
        public static IntSupplier lambda() { return () -> 7; }
        public static String concat(int x) { return "x" + x; }
        public static void block(CountDownLatch started, CountDownLatch release) throws Exception {
            started.countDown();
            release.await();
        }
    }

    public static class Negater implements IntUnaryOperator, Comparable<Object> {
        public int applyAsInt(int x) { return -x; }
        public int compareTo(Object o) { return 0; }
    }

    public static class User implements IntSupplier {
        public int getAsInt() { return Doubler.triple(5); }
    }

    public static class Phoenix {
        @SuppressWarnings("removal")
        @Override protected void finalize() { anchor = this; }
        @Override public String toString() { return "risen"; }
    }

    public interface Marker {}

    public static class Marked implements Marker {}

    static final String DOUBLER = "Unloading$Doubler", NEGATER = "Unloading$Negater";
    public static volatile Object anchor;

    static Class<?> copy(String name) throws Exception { return Class.forName(name, true, new Copier(APP, name)); }

    static Class<?> hidden(String name, MethodHandles.Lookup.ClassOption... options) throws Exception {
        return MethodHandles.lookup().defineHiddenClass(bytes(name), true, options).lookupClass();
    }

    @SuppressWarnings("unchecked")
    static <T> T create(Class<?> c) throws Exception { return (T) c.getConstructor().newInstance(); }

    static boolean cleared(Reference<?> r, int tries) throws Exception {
        for (int i = 0; i < tries && !r.refersTo(null); i++) {
            System.gc();
            Thread.sleep(1);
        }
        return r.refersTo(null);
    }

    interface Step<T> { Object apply(T value) throws Throwable; }

    static Reference<?> plant(Step<Class<?>> hold) throws Throwable {
        Class<?> c = copy(DOUBLER);
        anchor = hold.apply(c);
        return new WeakReference<>(c);
    }

    @SuppressWarnings("unchecked")
    static <T> void held(String name, Step<Class<?>> hold, Step<T> use) throws Throwable {
        Reference<?> r = plant(hold);
        boolean early = cleared(r, 2);
        copy(NEGATER); // which would take the memory
        String used = String.valueOf(use.apply((T) anchor));
        anchor = null;
        System.out.println(name + ": " + early + ", " + used + ", " + cleared(r, 200));
    }

    static long drive(IntUnaryOperator op, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum += op.applyAsInt(i) + (op instanceof Runnable ? 1 : 0);
        return sum;
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.identity(int.class));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static int viaSite(int x) throws Throwable { return (int) INVOKER.invokeExact(x); }

    static MethodHandle triple(Class<?> c) throws Exception {
        return MethodHandles.publicLookup().findStatic(c, "triple", MethodType.methodType(int.class, int.class));
    }

    static void holders() throws Throwable {
        held("backtrace", c -> {
            try {
                Unloading.<Runnable>create(c).run();
                return null;
            } catch (IllegalStateException e) {
                return e;
            }
        }, (Throwable e) -> e.getStackTrace()[0].getClassName() + "." + e.getStackTrace()[0].getMethodName());
        held("handle", Unloading::triple, (MethodHandle h) -> (int) h.invokeExact(4));
        held("lambda", c -> c.getMethod("lambda").invoke(null), IntSupplier::getAsInt);
        held("module", Class::getModule, (Module m) -> m.getClassLoader().loadClass(DOUBLER).getMethod("concat", int.class).invoke(null, 1));
        held("initiating loader", c -> {
            Copier user = new Copier(c.getClassLoader(), "Unloading$User");
            IntSupplier supplier = create(user.loadClass("Unloading$User"));
            supplier.getAsInt();
            user.other = APP;
            return supplier;
        }, IntSupplier::getAsInt);
        CountDownLatch started = new CountDownLatch(1), release = new CountDownLatch(1);
        held("frame", c -> {
            Method[] once = {c.getMethod("block", CountDownLatch.class, CountDownLatch.class)};
            Thread thread = new Thread(() -> {
                try {
                    take(once).invoke(null, started, release);
                } catch (ReflectiveOperationException e) {
                    throw new AssertionError(e);
                }
            });
            thread.start();
            started.await();
            return thread;
        }, (Thread thread) -> {
            release.countDown();
            thread.join();
            return "ended";
        });
        held("call site", c -> {
            SITE.setTarget(triple(c));
            long sum = 0;
            for (int i = 0; i < 30_000; i++) sum += viaSite(i);
            return sum;
        }, sum -> {
            SITE.setTarget(MethodHandles.identity(int.class));
            return sum;
        });
        System.out.println(viaSite(9));
    }

    static <T> T take(T[] once) {
        T value = once[0];
        once[0] = null;
        return value;
    }

    static void finalizer() throws Exception {
        Reference<?> r = new PhantomReference<>(create(copy("Unloading$Phoenix")).getClass(), null);
        while (anchor == null) System.gc();
        System.out.println("finalizer: " + cleared(r, 2) + ", " + anchor);
        anchor = null;
        System.out.println("afterwards: " + cleared(r, 200));
    }

    /** Alternates classes of different answers, so that each tends to get the id of the other. */
    static void reuse() throws Exception {
        long sum = 0;
        int instances = 0;
        for (int i = 0; i < 24; i++) {
            String name = i % 2 == 0 ? DOUBLER : NEGATER;
            sum = 31 * sum + drive(create(i % 4 < 2 ? copy(name) : hidden(name)), 20_000);
            instances += isMarker(i % 3 == 0) ? 1 : 0;
            System.gc();
        }
        System.out.println("reuse: " + sum + " " + instances);
    }

    static boolean isMarker(boolean copied) throws Exception {
        Class<?> marker = copy("Unloading$Marker");
        return (copied ? marker : Marker.class).isInstance(new Marked());
    }

    static void hiddenClasses() throws Exception {
        Reference<?> weak = new WeakReference<>(hidden(NEGATER));
        Reference<?> strong = new WeakReference<>(hidden(NEGATER, MethodHandles.Lookup.ClassOption.STRONG));
        System.out.println("hidden: " + cleared(weak, 200) + ", strong: " + cleared(strong, 2));
    }

    static void proxies() throws Exception {
        ClassLoadingMXBean bean = ManagementFactory.getClassLoadingMXBean();
        long unloaded = bean.getUnloadedClassCount(), sum = 0;
        int loaded = bean.getLoadedClassCount();
        for (int i = 0; i < 100; i++) {
            Object proxy = Proxy.newProxyInstance(new Copier(APP), new Class<?>[] {IntSupplier.class}, (p, m, a) -> 3);
            sum += ((IntSupplier) proxy).getAsInt();
        }
        for (int i = 0; i < 200 && bean.getUnloadedClassCount() - unloaded < 100; i++) System.gc();
        System.out.println("proxies: " + sum + " " + (bean.getUnloadedClassCount() - unloaded >= 100) + " " + (bean.getLoadedClassCount() - loaded < 1000));
    }

    static long metaspace() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace")).findAny().get().getUsage().getUsed();
    }

    static void level() throws Exception {
        List<Object> kept = new ArrayList<>();
        for (int i = 0; i < 500; i++) kept.add(hidden(NEGATER));
        long full = metaspace();
        kept.clear();
        for (int i = 0; i < 200 && metaspace() >= full; i++) System.gc();
        System.out.println("metadata shrinks: " + (metaspace() < full));
    }

    public static void main(String[] args) throws Throwable {
        holders();
        finalizer();
        reuse();
        hiddenClasses();
        proxies();
        level();
    }
}
