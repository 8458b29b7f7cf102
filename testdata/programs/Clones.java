// Hot clones copy every field, whatever the class turns out to be.
public class Clones {
    static class Base implements Cloneable {
        byte small; char letter; long wide; Object link;
        Base copy() throws CloneNotSupportedException { return (Base) clone(); }
        long digest() { return small + letter + wide + (link == null ? 0 : ((int[]) link)[0]); }
    }
    static class Derived extends Base {
        volatile double real; boolean flag;
        long digest() { return super.digest() + (long) real + (flag ? 7 : 0); }
    }
    static final class Refusing { Object copy() throws CloneNotSupportedException { return clone(); } }

    public static void main(String[] args) throws Exception {
        for (Base start : new Base[] {new Base(), new Derived()}) {
            long sum = 0;
            for (int i = 0; i < 60_000; i++) {
                Base next = start.copy();
                next.small++; next.letter--; next.wide += 1L << 33; next.link = new int[] {i};
                if (next instanceof Derived d) { d.real += 1.5; d.flag = !d.flag; }
                sum += start.digest() * 3 + next.digest();
                start = next;
            }
            System.out.println(start.getClass() + " " + sum);
        }
        int refused = 0;
        for (int i = 0; i < 8000; i++) try { new Refusing().copy(); } catch (CloneNotSupportedException e) { refused++; }
        System.out.println(refused);
    }
}
