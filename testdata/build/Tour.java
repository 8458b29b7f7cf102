import java.io.*;
import java.lang.reflect.Proxy;
import java.net.*;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.*;
import java.security.KeyStore;
import java.text.NumberFormat;
import java.time.*;
import java.util.*;
import java.util.function.Supplier;
import java.util.logging.LogManager;
import javax.crypto.Cipher;
import javax.net.ssl.*;

/** Uses everything that a stand-alone executable has to find inside itself. Its output is the same on any VM. */
public class Tour {
    public static void main(String[] args) throws Exception {
        show("arguments", List.of(args));
        show("option", System.getProperty("kept") + " " + System.getProperty("added"));
        show("resource", text(Tour.class.getResourceAsStream("/data/a note.txt")));
        show("service", ServiceLoader.load(Supplier.class).findFirst().orElseThrow().get());
        show("multi-release", text(Tour.class.getResourceAsStream("/version.txt")));
        show("absolute Class-Path", text(Tour.class.getResourceAsStream("/far.txt")));
        Supplier<?> proxy = (Supplier<?>) Proxy.newProxyInstance(null, new Class<?>[] {Supplier.class}, (p, m, a) -> m.getName());
        show("proxy", proxy.get());
        show("by name", Class.forName(String.join(".", "java", "sql", "Timestamp")).getModule());

        show("time zone", Instant.EPOCH.atZone(ZoneId.of("Asia/Kathmandu")));
        show("locale", NumberFormat.getInstance(Locale.GERMANY).format(1234.5) + " " + Locale.FRANCE.getDisplayCountry(Locale.GERMAN));
        show("charset", Arrays.toString("A".getBytes(Charset.forName("IBM1047"))) + Charset.forName("x-MacRoman"));
        show("cipher", Cipher.getMaxAllowedKeyLength("AES"));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init((KeyStore) null);
        show("roots", ((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers().length);
        show("logging", LogManager.getLogManager().getProperty("handlers"));

        Path home = Path.of(System.getProperty("java.home"));
        show("licence", Files.readAllLines(home.resolve("legal/java.sql/LICENSE")).getFirst());
        try (var files = Files.walk(home.resolve("conf/security"))) {
            show("walk", files.map(home::relativize).sorted().toList());
        }
        show("list", new TreeSet<>(List.of(home.resolve("conf/security").toFile().list())));
        try (FileChannel zones = FileChannel.open(home.resolve("lib/tzdb.dat"))) {
            show("mapped", zones.map(FileChannel.MapMode.READ_ONLY, 0, zones.size()).hashCode());
        }
        URI jrt = URI.create("jrt:/");
        showModules(FileSystems.getFileSystem(jrt));
        showModules(FileSystems.newFileSystem(jrt, Map.of("java.home", home.toString())));
        Path own = Path.of(Tour.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (FileSystem zip = FileSystems.newFileSystem(own)) {
            show("own jar", own.getFileName() + " " + Files.size(zip.getPath("Tour.class")));
        }
    }

    static void showModules(FileSystem jrt) throws IOException {
        try (var files = Files.list(jrt.getPath("/modules/java.sql/javax/sql"))) {
            show("jrt", files.count() + " " + Arrays.hashCode(Files.readAllBytes(jrt.getPath("/packages/java.sql/java.sql/java/sql/Date.class"))));
        }
    }

    static String text(InputStream in) throws IOException {
        return new String(in.readAllBytes());
    }

    static void show(String what, Object value) {
        System.out.println(what + ": " + value);
    }

    public static class Greeting implements Supplier<String> {
        public String get() {
            return "provided";
        }
    }
}
