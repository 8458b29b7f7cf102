import java.util.function.Consumer;

/** Uses methods of a Base that is then replaced with the one in changed/. */
public class Stale extends Base {
    @Override void becomesStatic() { super.becomesStatic(); }

    static void show(Runnable use) {
        try {
            use.run();
        } catch (LinkageError e) {
            System.out.println(e + ", from " + e.getCause());
        }
    }

    public static void main(String[] args) {
        show(() -> new Stale().becomesStatic());
        show(() -> { Consumer<Base> reference = Base::becomesStatic; });
        show(() -> { Runnable reference = Base::wasStatic; });
    }
}

class Base {
    void becomesStatic() {}
    static void wasStatic() {}
}
