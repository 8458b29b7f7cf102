import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.function.*;

/** Touches a mapped file that has been cut short, from cold code and from hot. */
public class TruncatedMapping {
    static final int SIZE = 1 << 14;
    static long sink;

    static long sum(ByteBuffer buffer) {
        long sum = 0;
        for (int i = 0; i < SIZE; i += 64) sum += buffer.get(i) + buffer.getLong(i + 8);
        return sum;
    }

    static long fill(ByteBuffer buffer) {
        for (int i = 0; i < SIZE; i += 64) buffer.putInt(i, i).putShort(i + 4, (short) 7).putDouble(i + 8, 1.5);
        return 0;
    }

    static final byte[] COPY = new byte[SIZE];

    static long copy(ByteBuffer buffer) {
        buffer.get(0, COPY).put(0, COPY, 0, 100);
        return COPY[64];
    }

    static void attempt(String name, int warmUp, ToLongFunction<ByteBuffer> access) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            for (int i = 0; i < warmUp; i++) sink += access.applyAsLong(buffer);
            file.truncate(0);
            try {
                sink += access.applyAsLong(buffer);
                Thread.sleep(1); // the error may be late
                System.out.println(name + ": no error");
            } catch (InternalError e) {
                System.out.println(name + ": " + e.getMessage());
            }
            file.write(ByteBuffer.wrap(new byte[] {5}), 0);
            System.out.println("afterwards " + buffer.get(0));
        }
    }

    public static void main(String[] args) throws Exception {
        for (int warmUp : new int[] {0, 1000}) {
            attempt("read", warmUp, TruncatedMapping::sum);
            attempt("write", warmUp, TruncatedMapping::fill);
            attempt("copy", 10 * warmUp, TruncatedMapping::copy);
        }
    }
}
