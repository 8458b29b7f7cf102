import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.Random;

/** Writes a file and reads it back. The arguments are the way, and the bytes in each transfer. */
public class FileTransfers {
    public static void main(String[] args) throws Exception {
        byte[] block = new byte[Integer.parseInt(args[1])];
        new Random(1).nextBytes(block);
        int blocks = Math.min(4096, (16 << 20) / block.length);
        Path file = Files.createTempFile("transfers", null);
        try {
            Rounds.measure(switch (args[0]) {
                case "streams" -> () -> streams(file, block, blocks);
                case "channel" -> () -> channel(file, block, blocks);
                case "mapping" -> () -> mapping(file, block, blocks);
                case "whole" -> () -> whole(file, block);
                default -> throw new IllegalArgumentException(args[0]);
            });
        } finally {
            Files.delete(file);
        }
    }

    static long streams(Path file, byte[] block, int blocks) throws IOException {
        // Truncating would time the file system, so the file is written over.
        try (var existing = new RandomAccessFile(file.toFile(), "rw"); var out = new FileOutputStream(existing.getFD())) {
            for (int i = 0; i < blocks; i++) out.write(block);
        }
        long sum = 0;
        try (var in = new FileInputStream(file.toFile())) {
            for (int n; (n = in.read(block)) > 0; ) sum += n + block[n - 1];
        }
        return sum;
    }

    static long channel(Path file, byte[] block, int blocks) throws IOException {
        var buffer = ByteBuffer.wrap(block);
        long sum = 0;
        try (var channel = FileChannel.open(file, READ, WRITE)) {
            for (int i = 0; i < blocks; i++) channel.write(buffer.clear());
            channel.position(0);
            for (int n; (n = channel.read(buffer.clear())) > 0; ) sum += n + block[n - 1];
        }
        return sum;
    }

    static long mapping(Path file, byte[] block, int blocks) throws IOException {
        long sum = 0;
        try (var arena = java.lang.foreign.Arena.ofConfined(); var channel = FileChannel.open(file, READ, WRITE)) {
            ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, (long) blocks * block.length, arena).asByteBuffer();
            while (mapped.hasRemaining()) mapped.put(block);
            for (mapped.flip(); mapped.hasRemaining(); sum += block[block.length - 1]) mapped.get(block);
        }
        return sum;
    }

    static long whole(Path file, byte[] block) throws IOException {
        long sum = 0;
        for (int i = 0; i < 500; i++) {
            Files.write(file, block, WRITE);
            sum += Files.size(file) + Files.readAllBytes(file)[i];
        }
        return sum;
    }
}
