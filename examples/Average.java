/** Compiles, and fails as it runs if it is given no numbers. */
public class Average {
    static int average(int total, int count) {
        return total / count;
    }

    public static void main(String[] args) {
        int total = 0;
        for (String number : args) {
            total += Integer.parseInt(number);
        }
        System.out.println(average(total, args.length));
    }
}
