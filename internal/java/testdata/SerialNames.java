import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.util.*;
import java.util.function.Supplier;

/** The serial form of a lambda names its method, so that name must be javac's. */
public class SerialNames {
    interface Job extends Supplier<Object>, Serializable {}
    enum Kind { ONE(() -> 1); Kind(Job job) { show(job); } }

    static Job shared = () -> 1;
    Job own = () -> this;
    { show(() -> 2); }
    static { show(() -> 3); }

    SerialNames(int n) { show(() -> n); }

    static void show(Object lambda) {
        try {
            var replace = lambda.getClass().getDeclaredMethod("writeReplace");
            replace.setAccessible(true);
            var form = (SerializedLambda) replace.invoke(lambda);
            System.out.println(form.getImplMethodName() + form.getImplMethodSignature() + " " + form.getImplMethodKind()
                    + " " + form.getFunctionalInterfaceClass() + " " + form.getInstantiatedMethodType());
        } catch (ReflectiveOperationException e) {
            throw new Error(e);
        }
    }

    static void show(Job job) { show((Object) job); }

    <T extends Number> void generic(List<T> list, long big, String text) {
        Job job = () -> text + list + big;
        show(job);
        show(() -> (Job) () -> text);
        show((Job) ((Job) () -> (Job) () -> list).get());
        show((Object) (Runnable & Serializable) () -> {});
        show(() -> 1);
        show(() -> 2);
        show(text::length);
        show(super::toString);
        new Object() { void run() { show(() -> text); } }.run();
    }

    public static void main(String[] args) {
        SerialNames names = new SerialNames(1);
        show(shared);
        show(names.own);
        names.generic(List.of(1), 2, "");
        Kind.values();
    }
}
