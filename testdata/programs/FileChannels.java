import static java.nio.file.StandardOpenOption.*;

import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;

/** Paths, attributes, channels, mappings, locks and the watch service. */
public class FileChannels {
    interface Action { Object run() throws Exception; }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static ByteBuffer bytes(String text) { return ByteBuffer.wrap(text.getBytes()); }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectory(Path.of("folder")), file = folder.resolve("file"), copy = Path.of("copy");
        try (var watcher = folder.getFileSystem().newWatchService()) {
            folder.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Files.writeString(file, "0123456789");
            show("watched", () -> watcher.take().pollEvents().getFirst().context());
        }
        show("exists", () -> Files.createFile(file));
        show("not empty", () -> Files.deleteIfExists(folder));
        show("not a directory", () -> Files.newDirectoryStream(file));
        show("not a link", () -> Files.readSymbolicLink(file));
        show("dots after a file", () -> file.resolve("..").toRealPath());
        show("name too long", () -> Files.size(Path.of("x".repeat(256))));
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_234_567_890_123L));
        show("copy", () -> Files.getLastModifiedTime(Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES)));
        show("hard link", () -> Files.getAttribute(Files.createLink(Path.of("hard"), file), "unix:nlink"));
        show("owner", () -> folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("root"));
        show("store", () -> Files.getFileStore(Path.of("/proc/self")).type());
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(folder)) {
            show("entries", () -> stream.iterator().next());
            show("relative", () -> stream.getFileAttributeView(file.getFileName(), BasicFileAttributeView.class).readAttributes().size());
        }

        try (var channel = FileChannel.open(file, READ, WRITE); var other = FileChannel.open(copy, READ, WRITE)) {
            show("gather", () -> channel.write(new ByteBuffer[] {bytes("ab"), bytes("cd")}) + " " + channel.position());
            show("at the end", () -> channel.read(ByteBuffer.allocate(1), 10));
            MappedByteBuffer shared = channel.map(FileChannel.MapMode.READ_WRITE, 8, 4);
            shared.put("WXYZ".getBytes());
            shared.force().load();
            channel.map(FileChannel.MapMode.PRIVATE, 0, 1).put((byte) '!');
            show("mapped", () -> shared.isLoaded() + " " + Files.readString(file));
            show("transfer", () -> channel.transferTo(2, 4, other) + " " + other.transferFrom(channel, 9, 3) + " " + Files.readString(copy));
            try (FileLock lock = channel.lock(0, 5, false)) {
                show("overlapping", () -> channel.tryLock());
            }
            show("truncate", () -> channel.truncate(3).size());
        }

        Pipe pipe = Pipe.open();
        Thread reader = new Thread(() -> show("interrupted", () -> pipe.source().read(ByteBuffer.allocate(1))));
        reader.start();
        Thread.sleep(100);
        reader.interrupt();
        reader.join();
        show("broken pipe", () -> pipe.sink().write(bytes("x")));

        new ProcessBuilder("mkfifo", "fifo").start().waitFor();
        FileChannel fifo = FileChannel.open(Path.of("fifo"), READ, WRITE);
        reader = new Thread(() -> show("closed while reading", () -> {
            try {
                return fifo.read(ByteBuffer.allocate(1));
            } catch (ClosedChannelException expected) {
                return "woken";
            }
        }));
        reader.start();
        Thread.sleep(100);
        fifo.close();
        reader.join();
    }
}
