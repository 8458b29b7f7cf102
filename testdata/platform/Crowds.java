import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/**
 * Holds many threads at once, and prints what the process then uses. The arguments are "parked" or "connected",
 * "virtual" or "platform", and how many threads or connections.
 */
public class Crowds {
    static final ScopedValue<Integer> NUMBER = ScopedValue.newInstance();

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[2]);
        try (var threads = Executors.newThreadPerTaskExecutor((args[1].equals("virtual") ? Thread.ofVirtual() : Thread.ofPlatform()).factory())) {
            List<Future<Integer>> answers = args[0].equals("parked") ? parked(threads, count) : connected(threads, count);
            long sum = 0;
            for (Future<Integer> answer : answers) sum += answer.get();
            System.out.println("Sum: " + sum);
        }
    }

    static List<Future<Integer>> parked(ExecutorService threads, int count) throws Exception {
        CountDownLatch started = new CountDownLatch(count), released = new CountDownLatch(1);
        List<Future<Integer>> answers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ScopedValue.Carrier bound = ScopedValue.where(NUMBER, i % 100);
            answers.add(threads.submit(() -> bound.call(() -> {
                started.countDown();
                released.await();
                return NUMBER.get();
            })));
        }
        started.await();
        report();
        released.countDown();
        return answers;
    }

    /** Both ends of each connection wait in read until the server has accepted all of them. */
    static List<Future<Integer>> connected(ExecutorService threads, int count) throws Exception {
        List<Future<Integer>> answers = new ArrayList<>();
        List<Socket> clients = new ArrayList<>();
        var reading = new CountDownLatch(2 * count);
        try (var listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < count; i++) {
                Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort()), server = listener.accept();
                clients.add(client);
                threads.submit(() -> {
                    reading.countDown();
                    server.getOutputStream().write(server.getInputStream().read());
                    return null;
                });
                answers.add(threads.submit(() -> {
                    reading.countDown();
                    return client.getInputStream().read();
                }));
            }
        }
        reading.await();
        report();
        for (int i = 0; i < count; i++) clients.get(i).getOutputStream().write(i % 100);
        return answers;
    }

    static void report() throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmHWM") || line.startsWith("Threads")) System.out.println(line);
        }
    }
}
