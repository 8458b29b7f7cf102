/** Each method was once compiled wrongly. They are reduced from what the tester of random methods found. */
public class Miscompiles {
    static class Box { int value = 3; }

    /** The load must not leave the loop without the null check that always fails. */
    static int loadFromConstantNull(int n, int never) {
        Box box = null;
        int sum = 0;
        for (int i = 0; i < n; i++) sum += i == never ? box.value : i;
        return sum;
    }

    /** The choice is never null where it is used, but only because of the checks before it in the loop. */
    static int loadFromChoice(Box a, Box b, int n, boolean first) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            if (a == null || b == null) continue;
            sum += (first ? a : b).value;
        }
        return sum;
    }

    static final Box SHARED = new Box();

    /** The null check becomes a test of n, which does not mention the object. */
    static int loadFromChoiceOfNull(int n) {
        Box box = n >= 0 ? SHARED : null;
        int sum = 0;
        for (int i = 0; i < 30; i++) {
            if (n > 2) wide += i;
            if (i > 20 - 10 * n) sum += box.value;
        }
        return sum;
    }

    static long wide = 5;

    /** When the first test is folded, the new box takes the phi's place, and must not seem to hold zero. */
    static int loadThroughFoldedPhi(Box other, int n) {
        Box box = other;
        if (wide == wide) {
            box = new Box();
            box.value = n;
        }
        return box.value;
    }

    /** The address of the superclass's record is known before the loop, and so is the test of whether there is one. */
    static int loadFromMissingRecord(Class<?> c, int n) {
        int found = c.getSuperclass() == null ? 0 : 1;
        for (int i = 0; i < n; i++) {
            if (c.getSuperclass() == Number.class) found += i;
        }
        return found;
    }

    static void repeat(String name, java.util.function.IntToLongFunction call) {
        long sum = 0;
        for (int round = 0; round < 20_000; round++) sum = sum * 31 + call.applyAsLong(round);
        System.out.println(name + " " + sum);
    }

    public static void main(String[] args) {
        int value = new Box().value;
        repeat("loadFromConstantNull", round -> loadFromConstantNull(round % 20, -value));
        repeat("loadFromChoiceOfNull", round -> loadFromChoiceOfNull(round % 7 - 1));
        repeat("loadFromChoice", round -> loadFromChoice(new Box(), round % 7 == 0 ? null : new Box(), 20, round % 2 == 0));
        repeat("loadThroughFoldedPhi", round -> loadThroughFoldedPhi(new Box(), round));
        repeat("loadFromMissingRecord", round -> loadFromMissingRecord(round % 9 == 0 ? Object.class : Long.class, round % 50));
    }
}
