import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import sun.misc.Unsafe;

/** An ordered access that is not aligned works, or throws where the processor refuses it. It never ends the VM. */
@SuppressWarnings("removal")
public class MisalignedAtomics {
    static final byte[] BYTES = new byte[64];
    static final long START = Unsafe.ARRAY_BYTE_BASE_OFFSET + 16;
    static Unsafe unsafe;

    static void attempt(String name, LongUnaryOperator access) throws Exception {
        for (int warmUp : new int[] {1, 20000}) {
            long want = 0;
            for (int i = 0; i < warmUp; i++) {
                Arrays.fill(BYTES, (byte) 1);
                want = access.applyAsLong(START);
            }
            Arrays.fill(BYTES, (byte) 1);
            boolean sound;
            try {
                sound = access.applyAsLong(START + 1) == want;
                Thread.sleep(1); // the error may be late
            } catch (InternalError e) {
                sound = e.getMessage().contains("unsafe memory access");
            }
            System.out.println(name + " " + sound);
        }
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        attempt("load", at -> unsafe.getIntVolatile(BYTES, at));
        attempt("store", at -> {
            unsafe.putOrderedInt(BYTES, at, 7);
            return unsafe.getInt(BYTES, at);
        });
        attempt("add", at -> unsafe.getAndAddInt(BYTES, at, 2) + unsafe.getInt(BYTES, at));
        attempt("exchange", at -> unsafe.compareAndSwapInt(BYTES, at, 0x01010101, 9) ? unsafe.getInt(BYTES, at) : -1);
    }
}
