import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;

/** Compresses bytes and expands them again. Style: bit twiddling over java.io's synchronized streams. */
public class Huffman {
    record Tree(int weight, int symbol, Tree zero, Tree one) {}

    private final Tree root;
    private final int[] codes = new int[256], lengths = new int[256];

    Huffman(byte[] sample) {
        int[] counts = new int[256];
        for (byte b : sample) counts[b & 0xff]++;
        var forest = new PriorityQueue<>(Comparator.comparingInt(Tree::weight).thenComparingInt(Tree::symbol));
        for (int symbol = 0; symbol < 256; symbol++) {
            if (counts[symbol] > 0) forest.add(new Tree(counts[symbol], symbol, null, null));
        }
        while (forest.size() > 1) {
            Tree zero = forest.remove(), one = forest.remove();
            forest.add(new Tree(zero.weight + one.weight, zero.symbol, zero, one));
        }
        assign(root = forest.remove(), 0, 0);
    }

    private void assign(Tree tree, int code, int length) {
        if (tree.zero == null) {
            codes[tree.symbol] = code;
            lengths[tree.symbol] = length;
        } else {
            assign(tree.zero, code << 1, length + 1);
            assign(tree.one, code << 1 | 1, length + 1);
        }
    }

    byte[] compress(byte[] plain) {
        var out = new ByteArrayOutputStream();
        long bits = 0;
        int pending = 0;
        for (byte b : plain) {
            bits = bits << lengths[b & 0xff] | codes[b & 0xff];
            for (pending += lengths[b & 0xff]; pending >= 8; pending -= 8) out.write((int) (bits >>> pending - 8));
        }
        out.write((int) (bits << 8 - pending));
        return out.toByteArray();
    }

    byte[] expand(byte[] packed, int size) {
        var in = new ByteArrayInputStream(packed);
        byte[] plain = new byte[size];
        for (int i = 0, bits = 0, mask = 0; i < size; i++) {
            Tree tree = root;
            for (; tree.zero != null; mask >>= 1) {
                if (mask == 0) {
                    bits = in.read();
                    mask = 0x80;
                }
                tree = (bits & mask) == 0 ? tree.zero : tree.one;
            }
            plain[i] = (byte) tree.symbol;
        }
        return plain;
    }

    public static void main(String[] args) {
        Random random = new Random(3);
        byte[] plain = new byte[300_000];
        for (int i = 0; i < plain.length; i++) plain[i] = (byte) (random.nextInt(1 + random.nextInt(12)) * random.nextInt(12));
        Steady.measure(() -> {
            Huffman code = new Huffman(plain);
            byte[] packed = code.compress(plain);
            return Arrays.equals(plain, code.expand(packed, plain.length)) ? Arrays.hashCode(packed) : 0;
        });
    }
}
