// flags: -Djdk.reflect.useNativeAccessorOnly=true -ea:NativeReflection$Inner
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

/** Reflective calls that bypass method handles, and the failures of looking classes and members up. */
public class NativeReflection {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT})
    @interface Mark { long size() default 5; String text() default "\u0000\u00e9"; double part() default 0.5; }

    sealed interface Shape { default String name() { return "shape"; } static void none() {} }
    record Dot(@Mark List<String> tags) implements Shape {}
    enum Only implements Shape { ONE }
    abstract static class Inner {
        static int count;
        private int own;
        Inner() {}
    }

    NativeReflection(int n) { if (n < 0) throw new IllegalStateException("negative"); }

    static double sum(byte a, long b, float c, double d) { return a + b + c + d; }

    interface Action { Object call() throws Throwable; }

    static void show(Action action) {
        try {
            System.out.println(Arrays.deepToString(new Object[] {action.call()}));
        } catch (Throwable e) {
            System.out.println((e + " <- " + e.getCause()).replaceAll("@\\p{XDigit}+", ""));
        }
    }

    public static void main(String[] args) throws Exception {
        Method sum = NativeReflection.class.getDeclaredMethod("sum", byte.class, long.class, float.class, double.class);
        Method name = Shape.class.getMethod("name");
        show(() -> sum.invoke(null, (byte) -1, 'a', -3L, 0.5f));
        show(() -> sum.invoke(null, 1, 2, 3, 4));
        show(() -> sum.invoke(null, null, 2, 3, 4));
        show(() -> sum.invoke(null));
        show(() -> name.invoke(Only.ONE));
        show(() -> name.invoke("text"));
        show(() -> NativeReflection.class.getDeclaredConstructor(int.class).newInstance(-1));
        show(() -> Inner.class.getDeclaredConstructor().newInstance());
        show(() -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(MethodHandles.zero(int.class), (Object) null));

        for (String text : new String[] {"", "int", "java/lang/String", "java..String", "[V", "[[I", "[Lno.Such;", "[Ljava.lang.String",
                "Ljava.lang.String;", "no.Such"}) {
            show(() -> Class.forName(text));
            show(() -> Class.forName(text, false, null));
        }

        class Local {}
        for (Class<?> c : new Class<?>[] {int.class, Dot[].class, Shape.class, Dot.class, Inner.class, Local.class, new Object() {}.getClass()}) {
            show(() -> new Object[] {c.getSimpleName(), c.getSuperclass(), c.getInterfaces(), c.getDeclaringClass(), c.getEnclosingMethod(),
                    c.getNestHost(), c.getPermittedSubclasses(), c.getRecordComponents(), c.accessFlags(), c.desiredAssertionStatus()});
        }
        RecordComponent tags = Dot.class.getRecordComponents()[0];
        Mark mark = tags.getAnnotation(Mark.class);
        show(() -> new Object[] {tags.getGenericType(), tags.getAccessor(), mark.size(), mark.text().chars().toArray(), mark.part(),
                tags.getAnnotatedType().getAnnotations().length, Dot.class.getDeclaredConstructors()[0].getParameters()});

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType text = MethodType.methodType(String.class), nothing = MethodType.methodType(void.class);
        show(() -> lookup.revealDirect(lookup.findVirtual(Shape.class, "name", text)));
        show(() -> lookup.revealDirect(lookup.findVirtual(Dot.class, "name", text)));
        show(() -> lookup.revealDirect(lookup.findVirtual(Shape.class, "toString", text)));
        show(() -> lookup.findVirtual(Only.class, "name", text).invoke(Only.ONE));
        show(() -> lookup.findVirtual(int[].class, "clone", MethodType.methodType(Object.class)).invoke(new int[] {1}));
        show(() -> lookup.findStatic(Shape.class, "name", text));
        show(() -> lookup.findVirtual(Shape.class, "none", nothing));
        show(() -> lookup.findVirtual(Inner.class, "missing", nothing));
        show(() -> lookup.findConstructor(NativeReflection.class, nothing));
        show(() -> lookup.findGetter(Inner.class, "missing", int.class));
        show(() -> lookup.findGetter(Inner.class, "count", int.class));
        show(() -> lookup.findStaticSetter(Inner.class, "own", int.class));
    }
}
