import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

/** Checksums, Deflater and Inflater, on arrays and direct buffers. */
public class Compression {
    static ByteBuffer buffer(boolean direct, int size) { return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size); }

    public static void main(String[] args) throws Exception {
        byte[] text = new byte[100_000], dictionary = "abcdefgh".getBytes();
        for (int i = 0; i < text.length; i++) text[i] = (byte) ('a' + (i * i >>> 7) % 13);
        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            sum.update(text, 3, 70_000);
            sum.update(0xFF);
            sum.update(text, 0, 0);
            sum.update(buffer(true, text.length).put(text).position(5));
            System.out.println(Long.toHexString(sum.getValue()));
        }
        for (int kinds = 0; kinds < 4; kinds++) {
            boolean first = (kinds & 1) != 0, second = (kinds & 2) != 0;
            ByteBuffer packed = buffer(second, text.length), unpacked = buffer(first, text.length);
            try (var deflater = new Deflater(1); var inflater = new Inflater()) {
                deflater.setDictionary(buffer(first, 8).put(dictionary).flip());
                deflater.setInput(buffer(first, 50_000).put(text, 0, 50_000).flip());
                deflater.deflate(packed);
                deflater.setLevel(9);
                deflater.deflate(packed);
                deflater.setInput(text, 50_000, 50_000);
                deflater.finish();
                while (!deflater.finished()) deflater.deflate(packed);
                inflater.setInput(packed.flip());
                System.out.print(packed.limit() + " " + inflater.inflate(unpacked) + " " + inflater.needsDictionary());
                try {
                    inflater.setDictionary(text);
                } catch (IllegalArgumentException e) {
                    System.out.print(" " + e);
                }
                inflater.setDictionary(dictionary);
                inflater.inflate(unpacked);
                System.out.println(" " + unpacked.flip().equals(ByteBuffer.wrap(text)) + " " + (inflater.getAdler() == deflater.getAdler()));
            }
        }
        try (var inflater = new Inflater(true)) {
            inflater.setInput(new byte[] {0, 1, 0, -2, -1, 'x', 7});
            try {
                inflater.inflate(text);
            } catch (DataFormatException e) {
                System.out.println(e + " " + inflater.getBytesRead() + " " + inflater.getBytesWritten());
            }
        }
        try {
            new Deflater(10);
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
    }
}
