import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.security.KeyStore;
import java.util.Random;
import java.util.concurrent.*;
import javax.net.ssl.*;

/**
 * Sends messages over loopback, each of which is answered with a byte. The arguments are the way and the bytes in a
 * message; "tls" also takes a key store and a cipher suite.
 */
public class SocketTransfers {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    interface End { void exchange() throws IOException; }

    public static void main(String[] args) throws Exception {
        byte[] message = new byte[Integer.parseInt(args[1])];
        new Random(1).nextBytes(message);
        int messages = Math.min(500, (8 << 20) / message.length);
        End[] ends = switch (args[0]) {
            case "blocking", "virtual" -> streams(new ServerSocket(), new Socket(), message);
            case "selector" -> channels(message);
            case "tls" -> {
                SSLContext context = context(Path.of(args[2]));
                var client = (SSLSocket) context.getSocketFactory().createSocket();
                client.setEnabledCipherSuites(new String[] {args[3]});
                yield streams(context.getServerSocketFactory().createServerSocket(), client, message);
            }
            default -> throw new IllegalArgumentException(args[0]);
        };
        Thread.Builder builder = args[0].equals("virtual") ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
        ExecutorService threads = Executors.newThreadPerTaskExecutor(builder.factory());
        threads.submit(() -> repeat(ends[0], Integer.MAX_VALUE));
        threads.submit(() -> {
            Rounds.measure(() -> repeat(ends[1], messages));
            return null;
        }).get();
    }

    static long repeat(End end, int times) throws IOException {
        for (int i = 0; i < times; i++) end.exchange();
        return times;
    }

    static End[] streams(ServerSocket listener, Socket client, byte[] message) throws IOException {
        listener.bind(ANY_PORT);
        client.connect(listener.getLocalSocketAddress());
        Socket server = listener.accept();
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        byte[] received = new byte[message.length];
        return new End[] {
            () -> server.getOutputStream().write(received[server.getInputStream().readNBytes(received, 0, received.length) - 1]),
            () -> {
                client.getOutputStream().write(message);
                check(client.getInputStream().read(), message);
            },
        };
    }

    static End[] channels(byte[] message) throws IOException {
        var listener = ServerSocketChannel.open().bind(ANY_PORT);
        SelectionKey client = register(SocketChannel.open(listener.getLocalAddress())), server = register(listener.accept());
        ByteBuffer sent = ByteBuffer.allocateDirect(message.length).put(message), received = ByteBuffer.allocateDirect(message.length);
        ByteBuffer answer = ByteBuffer.allocateDirect(1);
        return new End[] {
            () -> {
                transfer(server, SelectionKey.OP_READ, received.clear());
                transfer(server, SelectionKey.OP_WRITE, received.position(message.length - 1));
            },
            () -> {
                transfer(client, SelectionKey.OP_WRITE, sent.clear());
                transfer(client, SelectionKey.OP_READ, answer.clear());
                check(answer.get(0), message);
            },
        };
    }

    static SelectionKey register(SocketChannel channel) throws IOException {
        return channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false).register(Selector.open(), 0);
    }

    static void transfer(SelectionKey key, int operation, ByteBuffer buffer) throws IOException {
        var channel = (SocketChannel) key.channel();
        while (buffer.hasRemaining()) {
            if ((operation == SelectionKey.OP_READ ? channel.read(buffer) : channel.write(buffer)) == 0) {
                key.interestOps(operation).selector().select(_ -> {});
            }
        }
    }

    static void check(int answer, byte[] message) {
        if ((byte) answer != message[message.length - 1]) throw new AssertionError("the answer is " + answer);
    }

    static SSLContext context(Path keyStore) throws Exception {
        char[] password = "changeit".toCharArray();
        KeyStore store = KeyStore.getInstance(keyStore.toFile(), password);
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        var context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }
}
