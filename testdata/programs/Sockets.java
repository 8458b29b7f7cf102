import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import jdk.net.ExtendedSocketOptions;

/** TCP, UDP and Unix-domain sockets on the loopback interface, with their error messages. */
public class Sockets {
    interface Action { Object run() throws Exception; }

    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static void closeDuring(String label, Action blocked, AutoCloseable socket) throws Exception {
        Thread thread = new Thread(() -> show(label, () -> {
            try {
                return blocked.run();
            } catch (SocketException e) {
                return e.getMessage().replace(" is ", " "); // which it says if it was closed first
            }
        }));
        thread.start();
        Thread.sleep(100);
        socket.close();
        thread.join();
    }

    static void streams() throws Exception {
        var server = new ServerSocket(0, 5, LOOPBACK);
        SocketAddress address = server.getLocalSocketAddress();
        show("in use", () -> new ServerSocket(server.getLocalPort(), 5, LOOPBACK));
        Socket client = new Socket(LOOPBACK, server.getLocalPort()), peer = server.accept();
        show("ends match", () -> client.getLocalSocketAddress().equals(peer.getRemoteSocketAddress()));
        client.setSendBufferSize(16384);
        client.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 4);
        show("options", () -> client.getSendBufferSize() + " " + client.getSoLinger() + " " + client.getOption(ExtendedSocketOptions.TCP_KEEPCOUNT));
        show("bad option", () -> client.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 1000));
        client.getOutputStream().write(new byte[] {1, 2, 3});
        show("read", () -> peer.getInputStream().read() + " " + peer.getInputStream().available());
        client.setSoTimeout(20);
        show("timeout", () -> client.getInputStream().read());
        client.setSoTimeout(0);
        peer.setSoLinger(true, 0);
        peer.close();
        show("reset", () -> client.getInputStream().read());
        show("write after reset", () -> { client.getOutputStream().write(1); return null; });
        Socket idle = new Socket(LOOPBACK, server.getLocalPort());
        try (Socket silent = server.accept()) {
            closeDuring("closed while reading", () -> idle.getInputStream().read(), idle);
        }
        try (var selector = Selector.open(); var channel = SocketChannel.open()) {
            channel.socket().connect(address, 10_000);
            SelectionKey key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            show("woken", () -> selector.wakeup().select());
            key.interestOps(SelectionKey.OP_WRITE);
            show("selected", selector::select);
        }
        server.accept().close();
        closeDuring("closed while accepting", server::accept, server);
        show("refused", () -> SocketChannel.open(address));
    }

    static void datagrams() throws Exception {
        try (var a = DatagramChannel.open().bind(ANY_PORT)) {
            var b = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT);
            a.send(ByteBuffer.allocate(5), b.getLocalAddress());
            show("sender", () -> b.receive(ByteBuffer.allocate(9)).equals(a.getLocalAddress()));
            a.connect(b.getLocalAddress());
            b.close();
            a.write(ByteBuffer.allocate(1));
            show("no listener", () -> a.read(ByteBuffer.allocate(1)));
            show("disconnect", () -> a.disconnect().isConnected());
        }
    }

    static void unixDomain() throws Exception {
        var address = UnixDomainSocketAddress.of("@socket");
        show("no such socket", () -> SocketChannel.open(address));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            show("too long", () -> server.bind(UnixDomainSocketAddress.of("x".repeat(200))));
            show("bound", () -> server.bind(address).getLocalAddress() + " " + Files.exists(address.getPath()));
            try (var client = SocketChannel.open(address); var peer = server.accept()) {
                client.shutdownOutput();
                show("peer", () -> "'" + peer.getRemoteAddress() + "' " + peer.read(ByteBuffer.allocate(1)));
                show("credentials", () -> peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(Files.getOwner(address.getPath())));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        streams();
        datagrams();
        unixDomain();
        NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
        show("interface", () -> loopback.isLoopback() + " " + loopback.isUp() + " " + loopback.getHardwareAddress() + " "
            + loopback.getInterfaceAddresses().getLast() + " " + loopback.equals(NetworkInterface.getByIndex(loopback.getIndex())));
        show("no such interface", () -> NetworkInterface.getByName("none"));
        show("localhost", () -> InetAddress.getByName("localhost"));
        show("inherited", System::inheritedChannel);
    }
}
