import java.io.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

/** Packs or unpacks the class files of java.util. The argument is zip, unzip, gzip or gunzip. */
public class Compression {
    public static void main(String[] args) throws Exception {
        List<byte[]> files = new ArrayList<>();
        try (var paths = Files.list(Path.of(URI.create("jrt:/java.base/java/util")))) {
            for (Path path : paths.filter(Files::isRegularFile).sorted().toList()) files.add(Files.readAllBytes(path));
        }
        Path archive = Files.write(Files.createTempFile("classes", ".zip"), zip(files));
        byte[] gzipped = gzip(files);
        try {
            Rounds.measure(switch (args[0]) {
                case "zip" -> () -> (long) zip(files).length;
                case "gzip" -> () -> (long) gzip(files).length;
                case "unzip" -> () -> unzip(archive);
                case "gunzip" -> () -> drain(new GZIPInputStream(new ByteArrayInputStream(gzipped)));
                default -> throw new IllegalArgumentException(args[0]);
            });
        } finally {
            Files.delete(archive);
        }
    }

    static byte[] zip(List<byte[]> files) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ZipOutputStream(bytes)) {
            for (int i = 0; i < files.size(); i++) {
                out.putNextEntry(new ZipEntry("file" + i));
                out.write(files.get(i));
            }
        }
        return bytes.toByteArray();
    }

    static byte[] gzip(List<byte[]> files) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            for (byte[] file : files) out.write(file);
        }
        return bytes.toByteArray();
    }

    static long unzip(Path archive) throws IOException {
        long size = 0;
        try (var zip = new ZipFile(archive.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) size += drain(zip.getInputStream(entry));
        }
        return size;
    }

    static long drain(InputStream in) throws IOException {
        try (in) {
            return in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
