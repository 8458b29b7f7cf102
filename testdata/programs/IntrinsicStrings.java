import static java.nio.charset.StandardCharsets.*;

import java.nio.*;
import java.nio.charset.*;
import java.util.*;

/** Searching, comparing and converting strings of both kinds, at every short length. */
public class IntrinsicStrings {
    static final Random random = new Random(2);
    static long sum;

    static void note(long x) { sum = sum * 1_000_003 + x; }

    static void report(String what) {
        System.out.println(what + " " + sum);
        sum = 0;
    }

    /** Mostly a's and b's, so that there are many near matches, with at most one other char. */
    static String text(int length, char other) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = random.nextInt(4) == 0 ? 'b' : 'a';
        if (length > 0 && other != 0) chars[random.nextInt(length)] = other;
        return new String(chars);
    }

    static void search(String s, char other) {
        int from = random.nextInt(s.length() + 3) - 1, start = random.nextInt(s.length() + 1);
        String part = s.substring(start, Math.min(s.length(), start + random.nextInt(9)));
        for (String pattern : new String[] {part, part + 'a', text(5, '\0'), s}) {
            note(s.indexOf(pattern));
            note(s.indexOf(pattern, from));
            note(new StringBuilder(s).indexOf(pattern, from));
        }
        for (int c : new int[] {other, 'b', 0, other & 0xFF, other >> 8, s.length(), -1}) {
            note(s.indexOf(c));
            note(s.indexOf(c, from));
            note(s.indexOf(c, 0, start));
        }
    }

    static void compare(String s, char other) {
        char[] chars = s.toCharArray();
        if (chars.length > 0) chars[random.nextInt(chars.length)] = (char) (other + 1);
        for (String t : new String[] {new String(s.toCharArray()), new String(chars), s + 'a', s.substring(s.length() / 2)}) {
            note(s.compareTo(t));
            note(t.compareTo(s));
            note((s.equals(t) ? 1 : 0) + (t.startsWith(s) ? 2 : 0) + (s.endsWith(t) ? 4 : 0));
            note(t.hashCode());
        }
    }

    static void convert(String s) {
        char[] chars = new char[s.length() + 6];
        s.getChars(s.length() / 3, s.length(), chars, 3);
        note(Arrays.hashCode(chars));
        note(("\u20ac" + s).hashCode() + new StringBuilder("\u20ac").append(s).deleteCharAt(0).toString().hashCode());
        for (Charset charset : new Charset[] {UTF_8, ISO_8859_1, US_ASCII}) {
            byte[] bytes = s.getBytes(charset);
            note(Arrays.hashCode(bytes) + new String(bytes, bytes.length / 4, bytes.length / 2, charset).hashCode());
            ByteBuffer out = ByteBuffer.allocate(s.length() + 3).position(1);
            charset.newEncoder().encode(CharBuffer.wrap(s.toCharArray()), out, true);
            note(out.position() + Arrays.hashCode(out.array()));
        }
    }

    static void base64(int length, Base64.Encoder encoder, Base64.Decoder decoder) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        byte[] digits = encoder.encode(bytes);
        note(Arrays.hashCode(digits) + Arrays.hashCode(decoder.decode(digits)));
        if (length == 0) return;
        digits[random.nextInt(digits.length)] = (byte) random.nextInt();
        try {
            note(Arrays.hashCode(decoder.decode(digits)));
        } catch (IllegalArgumentException e) {
            note(e.getMessage().hashCode());
        }
    }

    public static void main(String[] args) {
        for (char other : new char[] {0, '\u00e9', '\u6261', '\uff00'}) {
            for (int length = 0; length < 105; length++) {
                for (int i = 0; i < 3; i++) {
                    String s = text(length, other);
                    search(s, other);
                    compare(s, other);
                    convert(s);
                }
            }
            report("with " + (int) other);
        }
        for (int length = 0; length < 400; length++) {
            base64(length, Base64.getEncoder(), Base64.getDecoder());
            base64(length, Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder());
            base64(length, Base64.getMimeEncoder(), Base64.getMimeDecoder());
        }
        report("Base64");
    }
}
