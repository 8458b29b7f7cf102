import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Prints a document as JSON and parses it back. Style: strings, builders, maps and switches on types. */
public class Json {
    private final String text;
    private int at;

    Json(String text) { this.text = text; }

    private boolean accept(char c) {
        while (Character.isWhitespace(text.charAt(at))) at++;
        if (text.charAt(at) != c) return false;
        at++;
        return true;
    }

    private void expect(char c) {
        if (!accept(c)) throw new IllegalArgumentException("expected " + c + " at " + at);
    }

    Object value() {
        if (accept('"')) return string();
        if (accept('[')) {
            List<Object> items = new ArrayList<>();
            do items.add(value()); while (accept(','));
            expect(']');
            return items;
        }
        if (accept('{')) {
            Map<String, Object> members = new LinkedHashMap<>();
            do {
                expect('"');
                String name = string();
                expect(':');
                members.put(name, value());
            } while (accept(','));
            expect('}');
            return members;
        }
        int start = at;
        while (",]}".indexOf(text.charAt(at)) < 0) at++;
        String word = text.substring(start, at);
        return switch (word) {
            case "null" -> null;
            case "true", "false" -> Boolean.valueOf(word);
            default -> Long.valueOf(word);
        };
    }

    private String string() {
        StringBuilder out = new StringBuilder();
        for (char c; (c = text.charAt(at++)) != '"'; ) out.append(c == '\\' ? text.charAt(at++) : c);
        return out.toString();
    }

    static StringBuilder print(Object value, StringBuilder out) {
        String separator = "";
        switch (value) {
            case String s -> out.append('"').append(s.replace("\"", "\\\"")).append('"');
            case List<?> items -> {
                out.append('[');
                for (Object item : items) {
                    print(item, out.append(separator));
                    separator = ", ";
                }
                out.append(']');
            }
            case Map<?, ?> members -> {
                out.append('{');
                for (var member : members.entrySet()) {
                    print(member.getValue(), print(member.getKey(), out.append(separator)).append(": "));
                    separator = ",\n";
                }
                out.append('}');
            }
            case null, default -> out.append(value);
        }
        return out;
    }

    static Object invent(Random random, int depth) {
        if (depth == 0) {
            return switch (random.nextInt(6)) {
                case 0 -> null;
                case 1 -> random.nextBoolean();
                case 2, 3 -> random.nextLong() >> random.nextInt(64);
                default -> "a \"part\" numbered " + random.nextInt(1000);
            };
        }
        Map<String, Object> members = new LinkedHashMap<>();
        for (int n = 3 + random.nextInt(8); n > 0; n--) members.put("key" + random.nextInt(50), invent(random, depth - 1));
        return random.nextBoolean() ? members : new ArrayList<>(members.values());
    }

    public static void main(String[] args) {
        Object document = invent(new Random(1), 6);
        Steady.measure(() -> {
            Object copy = new Json(print(document, new StringBuilder()).toString()).value();
            return copy.equals(document) ? copy.hashCode() : 0;
        });
    }
}
