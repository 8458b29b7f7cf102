import java.io.*;
import java.nio.file.*;
import java.util.*;

/** The streams and the File class of java.io, with their error messages. */
public class FileStreams {
    interface Action { Object run() throws Exception; }

    static final String HERE = new File("").getAbsolutePath();

    static void show(String label, Action action) {
        Object result;
        try {
            result = action.run();
        } catch (Exception e) {
            result = e;
        }
        System.out.println(label + ": " + String.valueOf(result).replace(HERE, "HERE"));
    }

    public static void main(String[] args) throws Exception {
        byte[] data = new byte[300_000];
        for (int i = 0; i < data.length; i++) data[i] = (byte) (i ^ i >> 9);
        try (var out = new FileOutputStream("data")) {
            out.write(data);
            out.getFD().sync();
        }
        try (var out = new FileOutputStream("data", true)) {
            out.write(0x1FF);
        }
        var in = new FileInputStream("data");
        byte[] back = new byte[data.length];
        show("one read fills", () -> in.read(back) + " " + Arrays.equals(data, back));
        show("last byte", () -> in.available() + " " + in.read() + " " + in.read() + " " + in.read(back));
        show("skip past the end", () -> in.skip(10) + " " + in.available());
        show("skip before the start", () -> in.skip(-1_000_000));
        show("bad range", () -> in.read(back, 1, back.length));
        show("null array", () -> in.read(null, 0, 0));
        in.close();
        show("closed", in::read);
        show("closed, but nothing asked", () -> in.read(back, 0, 0));
        show("missing", () -> new FileInputStream("no/such"));
        show("directory", () -> new FileInputStream("."));
        show("below a file", () -> new FileOutputStream("data/x"));
        show("full", () -> { try (var out = new FileOutputStream("/dev/full")) { out.write(data); return null; } });

        try (var file = new RandomAccessFile("data", "rwd")) {
            file.seek(1000);
            file.setLength(10);
            show("shortened", () -> file.length() + " " + file.getFilePointer());
            file.writeLong(42);
            file.seek(10);
            show("read back", file::readLong);
            show("negative length", () -> { file.setLength(-1); return null; });
        }
        show("read-only", () -> { try (var file = new RandomAccessFile("data", "r")) { file.write(1); return null; } });

        File folder = new File("a/b"), file = new File(folder, "f");
        show("create", () -> folder.mkdirs() + " " + file.createNewFile() + " " + file.createNewFile());
        show("create below nothing", () -> new File("no/such").createNewFile());
        show("kinds", () -> file.isFile() + " " + folder.isDirectory() + " " + new File("no").exists());
        show("time", () -> file.setLastModified(1_234_567_890_123L) + " " + file.lastModified());
        show("permissions", () -> file.setExecutable(true) + " " + file.setReadable(false, false) + " " + file.setReadOnly()
            + " " + Files.getPosixFilePermissions(file.toPath()));
        show("list", () -> Arrays.toString(folder.list()) + " " + file.list());
        show("space", () -> (folder.getTotalSpace() >= folder.getUsableSpace()) + " " + new File("no").getFreeSpace());
        Files.createSymbolicLink(Path.of("link"), Path.of("a/b"));
        Files.createSymbolicLink(Path.of("loop"), Path.of("loop"));
        for (String path : List.of("link/../b/./f", "link/no/../such", "a/b/f/x", "/..", "loop", "loop/x")) {
            show("canonical " + path, () -> new File(path).getCanonicalPath());
        }
        show("delete", () -> folder.delete() + " " + file.renameTo(new File("g")) + " " + folder.delete());
    }
}
