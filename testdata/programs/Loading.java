// Loading, linking and initialisation, with classes that the program writes and loaders of its own.
import java.lang.classfile.*;
import java.lang.constant.*;
import java.util.*;
import java.util.function.Consumer;
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

public class Loading {
    static class Made extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();
        Made(String name, ClassLoader parent) { super(name, parent); }
        Made with(String name, Consumer<ClassBuilder> body) {
            files.put(name, ClassFile.of(StackMapsOption.DROP_STACK_MAPS).build(ClassDesc.of(name), c -> body.accept(c.withFlags(ACC_PUBLIC))));
            return this;
        }
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!files.containsKey(name)) return super.loadClass(name, resolve);
            Class<?> known = findLoadedClass(name);
            return known != null ? known : define(name);
        }
        Class<?> define(String name) { return defineClass(name, files.get(name), 0, files.get(name).length); }
    }

    interface Attempt { Object run() throws Exception; }

    static void attempt(String what, Attempt attempt) {
        try { System.out.println(what + ": " + attempt.run()); } catch (Throwable e) {
            if (e instanceof java.lang.reflect.InvocationTargetException) e = e.getCause();
            System.out.println(what + ": " + e.toString().split("[:\n] ?")[0] + (e.getCause() == null ? "" : " <- " + e.getCause()));
        }
    }

    static Consumer<ClassBuilder> running(Consumer<CodeBuilder> code) { return c -> c.withMethodBody("run", MTD_void, ACC_PUBLIC | ACC_STATIC, code); }
    static Object run(ClassLoader loader) throws Exception { return loader.loadClass("A").getMethod("run").invoke(null); }

    interface Plain { int ID = say("Plain"); }
    interface Defaults extends Plain { int ID = say("Defaults"); default void m() {} }
    static class Base { static { say("Base"); } }
    static class Derived extends Base implements Defaults { static { say("Derived"); } }
    static class Failing { static int value = 1 / say("Failing"); }
    static int say(String name) { System.out.println("  initialising " + name); return 0; }

    public static void main(String[] args) {
        attempt("array", () -> new Derived[1].length);
        attempt("instance", () -> new Derived() instanceof Plain);
        attempt("failing", () -> Failing.value);
        attempt("failing again", () -> Failing.value);

        ClassDesc a = ClassDesc.of("A"), b = ClassDesc.of("B"), shared = ClassDesc.of("Shared");
        attempt("circle", () -> new Made("x", null).with("A", c -> c.withSuperclass(b)).with("B", c -> c.withSuperclass(a)).loadClass("A"));
        attempt("twice", () -> { Made m = new Made("x", null).with("A", c -> {}); m.define("A"); return m.define("A"); });
        attempt("missing", () -> run(new Made("x", null).with("A", running(c -> c.invokestatic(b, "f", MTD_void).return_()))));
        attempt("null needs no class", () -> run(new Made("x", null).with("A", running(c -> c.aconst_null().checkcast(b).instanceOf(b).return_()))));
        attempt("unverifiable", () -> run(new Made("x", null).with("A", running(c -> c.iconst_0().athrow()))));
        attempt("not exported", () -> run(new Made("x", null).with("A", running(c -> c.ldc(ClassDesc.of("jdk.internal.misc.VM")).return_()))));
        attempt("private", () -> run(new Made("x", null).with("A", running(c -> c.ldc("").getfield(CD_String, "hash", CD_int).return_()))));
        attempt("no native", () -> run(new Made("x", null).with("A", c -> c.withMethod("run", MTD_void, ACC_PUBLIC | ACC_STATIC | ACC_NATIVE, m -> {}))));
        attempt("loaders disagree", () -> {
            MethodTypeDesc takes = MethodTypeDesc.of(CD_void, shared);
            Made parent = new Made("parent", null).with("Shared", c -> {})
                .with("B", c -> c.withMethodBody("take", takes, ACC_PUBLIC | ACC_STATIC, CodeBuilder::return_));
            Made child = new Made("child", parent).with("Shared", c -> {}).with("A", running(c -> c.aconst_null().invokestatic(b, "take", takes).return_()));
            parent.loadClass("Shared");
            run(child);
            return child.loadClass("Shared");
        });
    }
}
