import java.util.*;

/** Builds and renders a document. Style: an abstract class hierarchy, visitors, varargs and escaping. */
public class Markup {
    interface Visitor<R> {
        R text(Text text);
        R element(Element element);
    }

    abstract static class Node { abstract <R> R accept(Visitor<R> visitor); }

    static class Text extends Node {
        final String content;
        Text(String content) { this.content = content; }
        <R> R accept(Visitor<R> visitor) { return visitor.text(this); }
    }

    static class Element extends Node {
        final String tag;
        final List<Node> children;
        Element(String tag, Node... children) {
            this.tag = Objects.requireNonNull(tag);
            this.children = Collections.unmodifiableList(Arrays.asList(children));
        }
        <R> R accept(Visitor<R> visitor) { return visitor.element(this); }
    }

    static Node section(int depth, int n) {
        if (depth == 0) return new Text(n % 3 == 0 ? "fish & chips <" + n + ">" : "item " + n);
        return new Element(depth % 2 == 0 ? "div" : "p", section(depth - 1, 3 * n), section(depth - 1, 3 * n + 1), section(depth - 1, 3 * n + 2));
    }

    public static void main(String[] args) {
        Visitor<Integer> words = new Visitor<>() {
            public Integer text(Text text) { return (int) text.content.chars().filter(Character::isWhitespace).count() + 1; }
            public Integer element(Element element) { return element.children.stream().mapToInt(child -> child.accept(this)).sum(); }
        };
        Steady.measure(() -> {
            StringBuffer page = new StringBuffer();
            Node document = section(9, 1);
            document.accept(new Visitor<StringBuffer>() {
                public StringBuffer text(Text text) { return page.append(text.content.replace("&", "&amp;").replace("<", "&lt;")); }
                public StringBuffer element(Element element) {
                    page.append('<').append(element.tag).append('>');
                    for (Node child : element.children) child.accept(this);
                    return page.append("</").append(element.tag).append('>');
                }
            });
            return page.toString().hashCode() + 31L * document.accept(words);
        });
    }
}
