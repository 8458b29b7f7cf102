/** A class is initialised when it is first needed, and no sooner. */
public class Lazy {
    static class Table {
        static final int SIZE = 8;
        static final int[] SQUARES = new int[SIZE];

        static {
            System.out.println("filling the table");
            for (int i = 0; i < SIZE; i++) {
                SQUARES[i] = i * i;
            }
        }
    }

    public static void main(String[] args) {
        System.out.println("size " + Table.SIZE);
        System.out.println("last " + Table.SQUARES[7]);
    }
}
