import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.*;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

/** Unsafe's accesses of every width, by way of the classes that are built on them. */
public class NativeMemory {
    static Object shared;

    static void exchange(Object array, Object first, Object second) {
        VarHandle element = MethodHandles.arrayElementVarHandle(array.getClass());
        element.setVolatile(array, 1, first);
        element.set(array, 2, second);
        Object[] results = {element.getVolatile(array, 1), element.compareAndSet(array, 1, second, first),
                element.compareAndExchange(array, 1, first, second), element.getAndSet(array, 2, first), array};
        System.out.println(Arrays.deepToString(results));
    }

    public static void main(String[] args) throws Exception {
        exchange(new boolean[4], true, false);
        exchange(new byte[4], (byte) -1, (byte) 2);
        exchange(new short[4], (short) -1, (short) 2);
        exchange(new int[4], -1, 2);
        exchange(new long[4], Long.MIN_VALUE, 2L);
        exchange(new float[4], -1f, 2f);
        exchange(new double[4], -1d, 2d);
        exchange(new String[4], "a", "b");

        VarHandle field = MethodHandles.lookup().findStaticVarHandle(NativeMemory.class, "shared", Object.class);
        for (int i = 0; i < 20_000; i++) field.compareAndSet(shared, (Object) new int[] {i});
        System.out.println(((int[]) shared)[0]);

        ByteBuffer buffer = ByteBuffer.allocateDirect(16).order(ByteOrder.BIG_ENDIAN);
        buffer.asIntBuffer().put(new int[] {1, 2, 3, 0x01020304});
        byte[] bytes = new byte[16];
        buffer.get(bytes);
        System.out.println(Arrays.toString(bytes));

        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(1 << 20).fill((byte) 7);
        CountDownLatch reading = new CountDownLatch(1);
        Thread reader = Thread.ofPlatform().start(() -> {
            try {
                while (segment.get(ValueLayout.JAVA_BYTE, (1 << 20) - 1) == 7) reading.countDown();
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
        });
        reading.await();
        arena.close();
        reader.join();
    }
}
