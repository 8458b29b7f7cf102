import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Calls that have to wait for the other end: they finish whole, and close, interrupt and time limits end them. */
public class BlockedTransfers {
    static final InetSocketAddress ANY = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    static final int LARGE = 1 << 20;

    interface Action { void on(Thread blocked) throws Exception; }

    /** Starts a call, and does something else once that has had time to block. */
    static void meanwhile(String title, Callable<Object> call, Action action) throws Exception {
        var task = new FutureTask<>(call);
        Thread thread = Thread.ofPlatform().start(task);
        thread.join(40);
        action.on(thread);
        try {
            System.out.println(title + ": " + task.get());
        } catch (ExecutionException e) {
            // Which kind of closed channel is reported depends on whether the call had begun.
            System.out.println(title + ": " + (e.getCause() instanceof ClosedChannelException ? "closed" : e.getCause().getClass().getSimpleName()));
        }
    }

    static SocketChannel[] pair() throws IOException {
        try (var listener = ServerSocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 65536).bind(ANY)) {
            var near = SocketChannel.open().setOption(StandardSocketOptions.SO_SNDBUF, 65536);
            near.connect(listener.getLocalAddress());
            return new SocketChannel[] {near, listener.accept()};
        }
    }

    static void expect(ReadableByteChannel channel, byte[] data) throws IOException {
        var received = ByteBuffer.allocate(data.length);
        while (received.hasRemaining()) channel.read(received);
        if (!Arrays.equals(received.array(), data)) throw new AssertionError("the bytes differ");
    }

    public static void main(String[] args) throws Exception {
        byte[] data = new byte[LARGE];
        new Random(1).nextBytes(data);
        Path file = Files.write(Path.of("large"), data);
        SocketChannel[] ends = pair();
        meanwhile("write", () -> ends[0].write(ByteBuffer.wrap(data)), _ -> expect(ends[1], data));
        ByteBuffer[] parts = {ByteBuffer.wrap(data, 0, 7), ByteBuffer.wrap(data, 7, 600_000), ByteBuffer.wrap(data, 600_007, LARGE - 600_007)};
        meanwhile("gather", () -> ends[0].write(parts), _ -> expect(ends[1], data));
        try (var source = FileChannel.open(file, READ)) {
            meanwhile("transfer", () -> source.transferTo(0, LARGE, ends[0]), _ -> expect(ends[1], data));
            meanwhile("transfer, file closed", () -> {
                try {
                    while (true) source.transferTo(0, LARGE, ends[0]);
                } catch (ClosedChannelException e) {
                    return "ended";
                }
            }, _ -> source.close());
        }
        Pipe pipe = Pipe.open();
        meanwhile("pipe", () -> pipe.sink().write(ByteBuffer.wrap(data)), _ -> expect(pipe.source(), data));
        meanwhile("pipe closed", () -> pipe.source().read(ByteBuffer.allocate(1)), _ -> pipe.source().close());

        SocketChannel[] interrupted = pair(), shut = pair(), timed = pair();
        meanwhile("interrupt", () -> interrupted[0].read(ByteBuffer.allocate(1)), Thread::interrupt);
        meanwhile("shutdown", () -> shut[0].read(ByteBuffer.allocate(1)), _ -> shut[0].shutdownInput());
        timed[0].socket().setSoTimeout(20);
        meanwhile("time limit", () -> timed[0].socket().getInputStream().read(), _ -> {});
        meanwhile("after it", () -> timed[0].read(ByteBuffer.allocate(9)), _ -> timed[1].write(ByteBuffer.allocate(3)));
        var listener = new ServerSocket(0, 1, ANY.getAddress());
        meanwhile("accept", listener::accept, _ -> listener.close());
        var datagrams = DatagramChannel.open().bind(ANY);
        meanwhile("receive", () -> datagrams.receive(ByteBuffer.allocate(1)) != null, _ -> datagrams.send(ByteBuffer.allocate(1), datagrams.getLocalAddress()));
        datagrams.connect(datagrams.getLocalAddress()).disconnect();
        meanwhile("disconnected", () -> datagrams.receive(ByteBuffer.allocate(1)) != null, _ -> datagrams.send(ByteBuffer.allocate(1), datagrams.getLocalAddress()));

        try (var selector = Selector.open()) {
            timed[0].configureBlocking(false).register(selector, SelectionKey.OP_READ);
            long start = System.nanoTime();
            System.out.println("select: " + selector.select(20) + " " + (System.nanoTime() - start >= 20_000_000));
            meanwhile("wakeup", selector::select, _ -> selector.wakeup());
            meanwhile("selected", selector::select, _ -> timed[1].write(ByteBuffer.allocate(1)));
        }

        var address = UnixDomainSocketAddress.of("queue");
        try (var crowded = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address, 1)) {
            meanwhile("full queue", () -> {
                var clients = new ArrayList<SocketChannel>();
                while (clients.size() < 5) clients.add(SocketChannel.open(address));
                return clients.size();
            }, _ -> {
                for (int i = 0; i < 5; i++) crowded.accept();
            });
        }

        List<Process> cats = ProcessBuilder.startPipeline(List.of(new ProcessBuilder("cat"), new ProcessBuilder("cat")));
        meanwhile("children", () -> {
            try (OutputStream in = cats.getFirst().getOutputStream()) {
                in.write(data);
            }
            return cats.getLast().waitFor();
        }, _ -> expect(Channels.newChannel(cats.getLast().getInputStream()), data));
    }
}
