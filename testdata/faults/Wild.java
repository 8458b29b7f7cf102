/** Reads from the address in its first argument, after as many sound reads as the second says. */
public class Wild {
    static sun.misc.Unsafe unsafe;

    static long peek(long address, boolean bulk) {
        if (bulk) unsafe.copyMemory(null, address, new byte[64], sun.misc.Unsafe.ARRAY_BYTE_BASE_OFFSET, 64);
        return unsafe.getLong(address);
    }

    static long visit(long address, boolean bulk) { return peek(address, bulk) + 1; }

    public static void main(String[] args) throws Exception {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (sun.misc.Unsafe) field.get(null);
        long sound = unsafe.allocateMemory(64);
        for (int i = Integer.parseInt(args[1]); i > 0; i--) visit(sound, args.length > 2);
        System.out.println(visit(Long.decode(args[0]), args.length > 2));
    }
}
