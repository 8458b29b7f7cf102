import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.util.*;

/** Defines more classes than fit: first keeping them all, and then keeping none. */
public class Metaspace {
    static final byte[] BIG = ClassFile.of().build(ClassDesc.of("Big"), c -> {
        for (int i = 0; i < 20; i++) c.constantPool().utf8Entry("x".repeat(60_000) + i);
    });

    static Object define() { return new ClassLoader(null) { Class<?> c = defineClass(null, BIG, 0, BIG.length); }; }

    public static void main(String[] args) {
        List<Object> kept = new ArrayList<>();
        try {
            while (true) kept.add(define());
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
        int fitted = kept.size();
        kept.clear();
        System.out.println(fitted + " fitted");
        for (int i = 0; i <= fitted; i++) define();
        System.out.println("went on");
    }
}
