import java.lang.annotation.*;
import java.lang.classfile.*;
import java.lang.classfile.Attributes;
import java.lang.classfile.TypeAnnotation;
import java.util.*;
import java.util.function.*;

/** Prints the annotations on the types in its own code. */
public class Annotated {
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE)
    @interface A { int value(); }

    class Inner {}
    <T> Annotated() {}
    Annotated(int n) { <@A(1) String>this(); }
    static <T> T pick() { return null; }

    Object field = new @A(2) ArrayList<@A(3) String>();

    void code(Object o) throws Exception {
        @A(4) Map<@A(5) String, ? extends @A(6) List<int @A(7) []>> local = null;
        o = (@A(8) String) o;
        o = (@A(9) Runnable & @A(10) Cloneable) o;
        boolean is = o instanceof @A(11) List<?>;
        if (o instanceof @A(12) String text) o = text;
        o = new @A(13) int @A(14) [1] @A(15) [];
        o = new String @A(16) [] {};
        o = new <@A(17) String> Annotated();
        o = Annotated.<@A(18) String>pick();
        o = new @A(19) Inner();
        Supplier<Object> made = @A(20) Object::new, picked = Annotated::<@A(21) Object>pick;
        Function<String, Integer> length = @A(22) String::length;
        Consumer<String> lambda = (@A(23) String s) -> { @A(24) String t = s; t.length(); };
        for (@A(25) String s : List.of("")) o = s;
        try (@A(26) AutoCloseable resource = null) {
            o = new @A(27) ArrayList<>();
        } catch (@A(28) IllegalStateException | @A(29) Error e) {
            o = new @A(30) Object() {};
        }
        o = local;
    }

    public static void main(String[] args) throws Exception {
        List<String> lines = new ArrayList<>();
        for (String name : List.of("Annotated.class", "Annotated$1.class")) {
            ClassModel model = ClassFile.of().parse(Annotated.class.getResourceAsStream(name).readAllBytes());
            describe(model, "class", lines);
            for (MethodModel method : model.methods()) {
                describe(method, method.methodName().stringValue(), lines);
                method.findAttribute(Attributes.code()).ifPresent(code -> describe(code, method.methodName() + " code", lines));
            }
        }
        lines.stream().sorted().forEach(System.out::println);
    }

    static void describe(AttributedElement element, String where, List<String> lines) {
        element.findAttribute(Attributes.runtimeVisibleTypeAnnotations()).ifPresent(table -> {
            for (TypeAnnotation a : table.annotations()) {
                int number = ((AnnotationValue.OfInt) a.annotation().elements().getFirst().value()).intValue();
                lines.add("%02d %s %s %s".formatted(number, where, a.targetInfo().targetType(),
                        a.targetPath().stream().map(step -> step.typePathKind() + "" + step.typeArgumentIndex()).toList()));
            }
        });
    }
}
