import java.util.HashMap;

/** Does the same work in each round and then prints a line, so that bromo compare can plot how the rounds speed up. */
public class Rounds {
    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 30;
        for (int round = 1; round <= rounds; round++) {
            var lengths = new HashMap<Integer, Integer>();
            for (int start = 1; start <= 5000; start++) {
                lengths.merge(steps(start), 1, Integer::sum);
            }
            System.out.println("round " + round + ": " + lengths.size() + " lengths");
        }
    }

    /** How many steps of Collatz's rule take n to 1. */
    static int steps(long n) {
        int steps = 0;
        for (; n != 1; steps++) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        }
        return steps;
    }
}
