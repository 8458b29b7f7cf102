package api;

import java.io.*;
import java.lang.ref.WeakReference;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.function.*;

/** What the tests of the Go API call. */
public class Subject {
    public static final String NAME = "subject";
    public static int count;
    public List<Long> longs;
    public volatile long total;
    private int secret;

    public Subject() {}
    public Subject(long total) { this.total = total; }
    public long plus(long n) { return total += n; }

    public static int add(int a, int b) { return a + b; }
    public static Object same(Object o) { return o; }
    public static String classOf(Object o) { return o == null ? "null" : o.getClass().getName(); }
    static String inPackage() { return "package"; }
    private static void hidden() {}

    public static byte asByte(byte b) { return b; }
    public static char asChar(char c) { return c; }
    public static int asInt(int i) { return i; }
    public static float asFloat(float f) { return f; }
    public static double asDouble(double d) { return d; }
    public static Long asBox(Long l) { return l; }
    public static String units(String s) { return s.chars().boxed().toList().toString(); }
    public static String halfPair() { return "a\ud800"; }
    public static long sum(List<Long> list) { long sum = 0; for (long n : list) sum += n; return sum; }
    public static String nested(SortedMap<String, Set<Short>> map) { return map + " " + classOf(map.get("a").iterator().next()); }
    public static String grid(int[][] grid) { return Arrays.deepToString(grid); }
    public static void negate(int[] into, int[] from) { for (int i = 0; i < into.length; i++) into[i] = -from[i]; }
    public static List<Object> holdingItself() { var list = new ArrayList<Object>(); list.add(list); return list; }
    public static Map<Object, Object> twoOnes() { return Map.of(1, "int", 1L, "long"); }
}

class Overloads {
    static String pick(int i) { return "int"; }
    static String pick(long l) { return "long"; }
    static String pick(double d) { return "double"; }
    static String pick(Integer i) { return "Integer"; }
    static String pick(Object o) { return "Object"; }
    static String pick(CharSequence s) { return "CharSequence"; }
    static String pick(String s) { return "String"; }
    static String pick(int[] a) { return "int[]"; }
    static String pick(List<?> l) { return "List"; }
    static String pick(Map<?, ?> m) { return "Map"; }
    static String pick(Runnable r) { return "Runnable"; }
    static String pick(Callable<?> c) { return "Callable"; }
    static String pick(int a, int b) { return "int, int"; }
    static String pick(int a, int... more) { return "int, int..." + more.length; }
    static String pick(String format, Object... more) { return "String, Object..." + more.length; }

    static String widen(long l) { return "long"; }
    static String widen(Integer i) { return "Integer"; }
    static String box(Object o) { return "Object"; }
    static String box(byte b) { return "byte"; }
    static String tie(int a, long b) { return ""; }
    static String tie(long a, int b) { return ""; }
    static String nothing(Object o) { return "Object"; }
    static String nothing(String s) { return "String"; }
}

class Failures {
    static void wrapped() { throw new IllegalStateException("outer", new FileNotFoundException("inner")); }
    static void cycle() { var a = new Error("a"); a.initCause(new Error("b", a)); throw a; }
    static int overflow(int n) { return overflow(n + 1) + 1; }
    static void exhaust() { for (var all = new ArrayList<long[]>(); ; ) all.add(new long[1000]); }
    static void exitFromThread() throws Exception { new Thread(() -> System.exit(4)).start(); Thread.sleep(Long.MAX_VALUE); }
    static void hook(Runnable r) { Runtime.getRuntime().addShutdownHook(new Thread(r)); }
    static void wild() throws Exception {
        var field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        field.getType().getMethod("putLong", long.class, long.class).invoke(field.get(null), 1L << 16, 1L);
    }
}

class BadInitializer {
    static int value = Integer.parseInt("x");
}

class EndlessInitializer {
    static { while (Stuck.progress != -1) Thread.onSpinWait(); }
    static void use() {}
}

class SlowInitializer {
    static { for (long start = System.nanoTime(); System.nanoTime() - start < 150_000_000; ) Stuck.progress++; }
    static void use() {}
}

/** Each of these runs for ever, once it has run started. */
class Stuck {
    static final Object LOCK = new Object();
    static volatile long progress;

    static void spin(Runnable started) { started.run(); for (long i = 0; ; i++) progress = i; }
    static void spinHot(Runnable started) {
        for (long i = 0, x = 1; x != 0; i++) { x = x * 3 | 1; if (i == 3_000_000) started.run(); }
    }
    static void recurse(Runnable started) { started.run(); fib(200); }
    static long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    static void swallow(Runnable started) {
        started.run();
        for (int i = 0; i < 2; i++) try { while (true) progress++; } catch (Throwable ignored) {}
        while (true) progress++;
    }
    static void library(Runnable started) { started.run(); java.util.stream.LongStream.range(0, Long.MAX_VALUE).map(Long::reverse).sum(); }
    static void sleep(Runnable started) { started.run(); while (true) try { Thread.sleep(1_000_000); } catch (InterruptedException ignored) {} }
    static void await(Runnable started) { var o = new Object(); synchronized (o) { started.run(); while (true) try { o.wait(); } catch (InterruptedException ignored) {} } }
    static void park(Runnable started) { started.run(); new Semaphore(0).acquireUninterruptibly(); }
    static void monitor(Runnable started) throws Exception { contend(started, false); }
    static void method(Runnable started) throws Exception { contend(started, true); }
    static void contend(Runnable started, boolean byMethod) throws Exception {
        var held = new CountDownLatch(1);
        Stuck lock = new Stuck(), free = new Stuck();
        Thread.ofPlatform().start(() -> { synchronized (lock) { held.countDown(); new Semaphore(0).acquireUninterruptibly(); } });
        held.await();
        for (int i = 0; i < 20_000; i++) if (byMethod) free.locked(); else locked(free);
        started.run();
        if (byMethod) lock.locked(); else locked(lock);
    }
    synchronized void locked() { try { progress++; } catch (Throwable withoutTheLock) { locked(); } }
    static void locked(Object lock) { synchronized (lock) { progress++; } }
    static void accept(Runnable started) throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) { started.run(); server.accept(); }
    }
    static void pipe(Runnable started) throws Exception {
        var pipe = Pipe.open();
        try (var source = pipe.source(); var sink = pipe.sink()) { started.run(); source.read(ByteBuffer.allocate(1)); }
    }
    static void select(Runnable started) throws Exception { try (var selector = Selector.open()) { started.run(); while (true) selector.select(); } }
    static void watch(Runnable started) throws Exception {
        try (var service = java.nio.file.FileSystems.getDefault().newWatchService()) { started.run(); service.take(); }
    }
    static void child(Runnable started) throws Exception {
        var cat = new ProcessBuilder("cat").start();
        try (var input = cat.getOutputStream()) { started.run(); cat.getInputStream().read(); }
    }
    static void stdin(Runnable started) throws Exception { started.run(); System.in.read(); }

    static String noticed;
    static void cooperate(Runnable started) { started.run(); try { Thread.sleep(1_000_000); } catch (InterruptedException e) { noticed = "interrupt"; } }
    static void unwind(Runnable started) { synchronized (LOCK) { try { spin(started); } catch (Error e) { noticed = "error"; throw e; } } }

    static void inBackground(String... methods) throws Exception {
        var started = new CountDownLatch(methods.length);
        for (String name : methods) {
            var method = Stuck.class.getDeclaredMethod(name, Runnable.class);
            new Thread(new FutureTask<>(() -> method.invoke(null, (Runnable) started::countDown))).start();
        }
        started.await();
    }
}

interface Shape {
    double area();
    String name(int style);
    default String describe() { return name(0) + " " + area(); }
}

class Callbacks {
    int base = 100;
    static native int twice(int n);
    native String describe(String prefix);
    static native void fill(byte[] into);
    static native void unbound();

    static int useTwice(int n) { return twice(n) + 1; }
    static String filled() { var bytes = new byte[] {9, 9, 9}; fill(bytes); return Arrays.toString(bytes); }
    static String describe(Shape s) { return s.describe() + " " + s; }
    static long repeat(IntUnaryOperator f, int times) { long sum = 0; for (int i = 0; i < times; i++) sum += f.applyAsInt(i); return sum; }
    static String caught(Callable<?> c) { try { return "returned " + c.call(); } catch (IOException e) { return "io " + e.getMessage(); } catch (Exception e) { return "other " + e.getMessage(); } }
    static void run(Runnable r) { r.run(); }
    static synchronized boolean whileLocked(BooleanSupplier s) { return s.getAsBoolean(); }
    static void inTurn(Runnable r, int threads) {
        try (var pool = Executors.newFixedThreadPool(threads)) {
            for (int i = 0; i < 100 * threads; i++) pool.execute(() -> { synchronized (r) { r.run(); } });
        }
    }
    static boolean holdsLock() { return Thread.holdsLock(Callbacks.class); }
    static long onThreads(LongUnaryOperator f, int n) throws Exception {
        var futures = new ArrayList<Future<Long>>();
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (long i = 0; i < n; i++) { long arg = i; futures.add(pool.submit(() -> f.applyAsLong(arg))); }
        }
        long sum = 0;
        for (var future : futures) sum += future.get();
        return sum;
    }
}

class Streams {
    static long copy(InputStream in, OutputStream out) throws IOException { try (in; out) { return in.transferTo(out); } }
    static void write(OutputStream out) throws IOException { while (true) out.write(1); }
    static void echo() throws IOException {
        System.out.println(new BufferedReader(new InputStreamReader(System.in, "UTF-8")).readLine());
        System.err.print("\u00e9");
        new FileOutputStream(FileDescriptor.out).getChannel().write(ByteBuffer.wrap("channel".getBytes()));
        System.in.close();
        System.out.close();
        System.err.close();
    }
}

class Memory {
    static byte[] block(int size) { return new byte[size]; }
    static boolean isCollected(WeakReference<?> ref) { System.gc(); return ref.get() == null; }
    static int churn(int n) { var list = new ArrayList<String>(); for (int i = 0; i < n; i++) list.add("item " + i); return list.size(); }
}
