/** Does not compile. Each mistake hides those that a later stage would find. */
public class Mistakes {
    static int half(int n) {
        int result;
        if (n % 2 == 0) {
            result = n / 2;
        }
        return result;
    }

    public static void main(String[] args) {
        String answer = half(84);
        System.out.println(answer)
    }
}
