import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** Defines and links each class on standard input, runs none, and prints the classes requested and the outcome. */
public class Link {
    static class Definer extends ClassLoader {
        final List<String> requested = new ArrayList<>();

        Definer(ClassLoader parent) { super(parent); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            requested.add(name.replace('.', '/'));
            return super.loadClass(name, resolve);
        }

        void link(String name, byte[] bytes) {
            Class<?> c = defineClass(name, bytes, 0, bytes.length);
            requested.add("|");
            c.getFields();
        }
    }

    public static void main(String[] args) throws IOException {
        var jar = new URLClassLoader(new URL[] {Path.of(args[0]).toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        var in = new DataInputStream(new BufferedInputStream(System.in));
        for (int n = in.readInt(); n > 0; n--) {
            var definer = new Definer(jar);
            String outcome = "";
            try {
                definer.link(in.readUTF().replace('/', '.'), in.readNBytes(in.readInt()));
            } catch (LinkageError | SecurityException e) {
                outcome = e.toString().split("\n")[0];
            }
            System.out.print(String.join(" ", definer.requested) + "\t" + outcome + "\0\n");
        }
    }
}
