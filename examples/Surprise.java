/** Optimised code bets on the past, and is deoptimised when it loses. */
public class Surprise {
    static int fee(int amount) {
        if (amount < 0) {
            return 100;
        }
        return amount / 50;
    }

    static long usualDay() {
        long total = 0;
        for (int amount = 0; amount < 20_000; amount++) {
            total += fee(amount);
        }
        return total;
    }

    public static void main(String[] args) {
        System.out.println(usualDay());
        System.out.println(fee(-1));
    }
}
