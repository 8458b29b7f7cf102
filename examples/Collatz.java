/** A hot loop, which goes through every tier. */
public class Collatz {
    static int steps(long n) {
        int steps = 0;
        while (n != 1) {
            if (n % 2 == 0) {
                n = n / 2;
            } else {
                n = 3 * n + 1;
            }
            steps++;
        }
        return steps;
    }

    public static void main(String[] args) {
        int longest = 0;
        for (int start = 6; start < 300_000; start++) {
            longest = Math.max(longest, steps(start));
        }
        System.out.println("The longest chain has " + longest + " steps.");
    }
}
