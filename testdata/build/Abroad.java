import java.io.FileReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Properties;
import jdk.internal.misc.Unsafe;
import jdk.internal.util.Architecture;

/** Prints what differs between the machine that builds a program and the one that runs it. */
public class Abroad {
    static int step(int n) { return n * 31 + 7; }

    public static void main(String[] args) throws IOException {
        var release = new Properties();
        release.load(new FileReader(System.getProperty("java.home") + "/release"));
        System.out.println(System.getProperty("os.arch") + " " + Architecture.current() + " " + Unsafe.getUnsafe().pageSize()
            + " " + release.getProperty("OS_ARCH").replace("\"", ""));
        try {
            Files.newByteChannel(Path.of("/proc/self/cwd"), LinkOption.NOFOLLOW_LINKS).close();
        } catch (IOException e) {
            System.out.println("the link was not followed");
        }
        int n = 0;
        for (int i = 0; i < 400; i++) n = step(n);
        System.out.println(n);
    }
}
