// flags: -Djdk.net.hosts.file=hosts -Djava.rmi.server.hostname=127.0.0.1 -Djava.util.prefs.userRoot=. --add-opens=java.rmi/sun.rmi.transport=ALL-UNNAMED
import static java.nio.file.StandardOpenOption.*;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.rmi.*;
import java.rmi.server.UnicastRemoteObject;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import java.util.prefs.Preferences;

/** Asynchronous channels, watches, preferences, RMI and thread dumps, all within the working folder and loopback. */
public class Services {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    public interface Adder extends Remote { int add(int a, int b) throws RemoteException; }

    public static void main(String[] args) throws Exception {
        Files.writeString(Path.of("hosts"), "127.0.0.1 localhost\n");
        sockets();
        files();
        preferences();
        remoteCalls();
        threadDump();
    }

    static String failure(Future<?> future) throws InterruptedException {
        try {
            return "none: " + future.get();
        } catch (ExecutionException e) {
            return e.getCause().getClass().getSimpleName();
        }
    }

    static void sockets() throws Exception {
        var group = AsynchronousChannelGroup.withFixedThreadPool(2, Executors.defaultThreadFactory());
        var listener = AsynchronousServerSocketChannel.open(group).bind(new InetSocketAddress(LOOPBACK, 0));
        SocketAddress address = listener.getLocalAddress();
        Future<AsynchronousSocketChannel> accepted = listener.accept();
        var client = AsynchronousSocketChannel.open(group);
        client.connect(address).get();
        Future<Integer> read = accepted.get().read(ByteBuffer.allocate(9));
        System.out.println("wrote " + client.write(ByteBuffer.allocate(5)).get() + ", read " + read.get());
        read = client.read(ByteBuffer.allocate(1));
        client.close();
        System.out.println("closed: " + failure(read) + ", then " + accepted.get().read(ByteBuffer.allocate(1)).get());
        listener.close();
        System.out.println("refused: " + failure(AsynchronousSocketChannel.open(group).connect(address)));
        group.shutdownNow();
        System.out.println("ended: " + group.awaitTermination(1, TimeUnit.MINUTES));
    }

    static void files() throws Exception {
        Path folder = Files.createDirectory(Path.of("watched"));
        try (WatchService watcher = folder.getFileSystem().newWatchService()) {
            folder.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            try (var file = AsynchronousFileChannel.open(folder.resolve("data"), CREATE, READ, WRITE)) {
                System.out.println("file: " + file.write(ByteBuffer.allocate(7), 3).get() + " " + file.read(ByteBuffer.allocate(20), 0).get()
                        + " " + file.lock().get().isValid());
            }
            System.out.println("created: " + watcher.take().pollEvents().getFirst().context());
        }
    }

    static void preferences() throws Exception {
        Preferences node = Preferences.userRoot().node("editor");
        node.putInt("width", 80);
        node.sync();
        System.out.println("saved: " + Files.readString(Path.of(".java/.userPrefs/editor/prefs.xml")).contains("value=\"80\""));
    }

    static void threadDump() throws Exception {
        var released = new CountDownLatch(1);
        var lock = new StringBuilder();
        var started = new CompletableFuture<Thread>();
        Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("holder").factory()).execute(() -> {
            started.complete(Thread.currentThread());
            synchronized (lock) {
                while (released.getCount() > 0) LockSupport.park(released);
            }
        });
        Thread holder = started.get();
        while (holder.getState() != Thread.State.WAITING) Thread.sleep(1);
        Path dump = Path.of("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(dump.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        Files.readAllLines(dump).stream().dropWhile(line -> !line.contains("\"holder\"")).takeWhile(line -> !line.isEmpty())
                .filter(line -> !line.contains("java.base/")).map(line -> line.replaceAll("#\\d+|@\\w+| \\d{4}-.*|\\$\\d", "")).forEach(System.out::println);
        released.countDown();
        LockSupport.unpark(holder);
    }

    static void remoteCalls() throws Exception {
        Adder adder = Integer::sum;
        var stub = (Adder) UnicastRemoteObject.exportObject(adder, 0, null, port -> new ServerSocket(port, 1, LOOPBACK));
        System.out.println("remote: " + stub.add(20, 22) + " " + UnicastRemoteObject.unexportObject(adder, true));
        var age = Class.forName("sun.rmi.transport.GC").getMethod("maxObjectInspectionAge");
        age.setAccessible(true);
        long start = System.nanoTime();
        System.gc();
        System.out.println("just collected: " + ((long) age.invoke(null) <= (System.nanoTime() - start) / 1_000_000 + 1));
    }
}
