// flags: -Xbatch
import java.lang.foreign.*;

/** Closing a shared arena stops the threads that use it, also in loops from which the check has been hoisted. */
public class ClosedArenas {
    static volatile boolean warm;
    static Object kept;

    static int read(MemorySegment segment, long trips) {
        int sum = 0;
        for (long i = 0; i != trips; i++) sum += segment.get(ValueLayout.JAVA_INT, 64);
        return sum;
    }

    static int writeAndAllocate(MemorySegment segment, long trips) {
        for (long i = 0; i != trips; i++) {
            segment.set(ValueLayout.JAVA_LONG, 128, i);
            kept = new Object();
        }
        return 0;
    }

    static void closeUnder(java.util.function.ToIntBiFunction<MemorySegment, Long> loop) throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(4 << 20); // large enough to be unmapped
        warm = false;
        Thread user = Thread.ofPlatform().start(() -> {
            for (int i = 0; i < 1000; i++) loop.applyAsInt(segment, 50L);
            try {
                warm = true;
                loop.applyAsInt(segment, -1L);
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
        });
        while (!warm) Thread.sleep(1);
        Thread.sleep(100);
        arena.close();
        user.join();
    }

    public static void main(String[] args) throws Exception {
        closeUnder(ClosedArenas::read);
        closeUnder(ClosedArenas::writeAndAllocate);
    }
}
