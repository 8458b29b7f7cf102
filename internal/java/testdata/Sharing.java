/** Cases that start alike share their tests, and so call each accessor once. */
public class Sharing {
    static int reads;
    record Pair(Object left, Object right) {
        public Object left() { reads += 10; return left; }
        public Object right() { reads++; return right; }
    }
    enum Day { MON, TUE, WED, THU, FRI, SAT }

    static String of(Object o) {
        return switch (o) {
            case Pair(String a, String b) when a.equals(b) -> "twins";
            case Pair(String a, String b) -> a + b;
            case Pair(String a, Integer b) -> a.repeat(b);
            case Pair(Pair(Integer a, _), Integer b) -> "nested " + (a + b);
            case Pair(Pair(String a, var b), Integer c) -> "nested " + a + b + c;
            case Pair(Integer _, Long _), Pair(Long _, Long _) -> "longs";
            case Pair(var a, var b) -> a + "," + b;
            default -> "other";
        };
    }

    static String of(Day day) {
        return switch (day) {
            case MON, TUE -> "early";
            case WED, THU -> "late";
            case Day d when d.ordinal() == 4 -> "last";
            case null, default -> "off";
        };
    }

    public static void main(String[] args) {
        for (Pair p : new Pair[] {new Pair("a", "a"), new Pair("a", "b"), new Pair("a", 3), new Pair(new Pair(1, 0), 2)}) {
            reads = 0;
            System.out.println(of(p) + " " + reads);
        }
        for (Object o : new Object[] {new Pair(new Pair("x", null), 2), new Pair(1L, 2L), new Pair(null, null), new Pair("a", 1.0), 1}) {
            System.out.println(of(o));
        }
        for (Day day : Day.values()) System.out.println(of(day));
        System.out.println(of((Day) null));
    }
}
