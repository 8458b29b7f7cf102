// flags: -Xbatch -XX:Tier3InvocationThreshold=5 -XX:Tier4InvocationThreshold=20
import java.nio.*;
import java.util.*;

/** Loops that vectorise, or nearly do, over every length around the sizes of vectors. */
public class Vectors {
    static final int SIZE = 200;
    static int[] a, b;
    static long[] l, m;
    static float[] f, g;
    static double[] d, e;
    static byte[] y, z;
    static short[] s;
    static char[] c;
    static boolean[] t;
    static long total;
    static int position;
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(8 * SIZE).order(ByteOrder.LITTLE_ENDIAN);

    interface Loop { long run(int n, int k); }

    static void reset() {
        Random r = new Random(1);
        a = r.ints(SIZE).toArray(); b = r.ints(SIZE, -9, 70).toArray(); l = r.longs(SIZE).toArray(); m = r.longs(SIZE).toArray();
        f = new float[SIZE]; g = new float[SIZE]; d = new double[SIZE]; e = new double[SIZE];
        y = new byte[SIZE]; z = new byte[SIZE]; s = new short[SIZE]; c = new char[SIZE]; t = new boolean[SIZE];
        double[] odd = {Double.NaN, -0.0, 0, 1 / 0.0, -1 / 0.0, 0x1p31, -0x1p31, 0x1p31 - 0.5, 0x1p63, -0x1p63, 1e-320};
        for (int i = 0; i < SIZE; i++) {
            d[i] = i % 5 == 0 ? odd[i / 5 % odd.length] : Math.scalb(r.nextDouble() - 0.5, i % 70);
            e[i] = i % 7 == 0 ? d[i] : r.nextDouble() * 100 - 50;
            f[i] = (float) d[i]; g[i] = (float) e[i];
            y[i] = (byte) r.nextInt(); z[i] = (byte) r.nextInt(); s[i] = (short) r.nextInt(); c[i] = (char) r.nextInt(); t[i] = r.nextBoolean();
        }
    }

    static void test(String name, Loop loop) {
        reset();
        for (int i = 0; i < 40; i++) loop.run(SIZE - 20, i % 19);
        long hash = 0;
        for (int n = -1; n < SIZE - 20; n += 1 + n / 4) {
            if (n % 5 == 0 || n < 0) reset();
            hash = hash * 31 + loop.run(n, n * n % 19);
            hash = hash * 31 + Arrays.deepHashCode(new Object[] {a, b, l, m, f, g, d, e, y, z, s, c, t});
        }
        System.out.println(name + " " + hash);
    }

    static long move(int[] to, int[] from, int n, int p, int q) {
        for (int i = 0; i < n; i++) to[i + p] = from[i + q] * 3 + 1;
        return 0;
    }

    static void maps() {
        test("ints", (n, k) -> { for (int i = 0; i < n; i++) a[i] = (a[i] * k - b[i] ^ -a[i] >> 3 | b[i] << 30) & ~(a[i] >>> 9); return 0; });
        test("longs", (n, k) -> { for (int i = 0; i < n; i++) l[i] = (l[i] + k ^ m[i] >>> 41) - (m[i] << 33 | -l[i]); return 0; });
        test("long products", (n, k) -> { for (int i = 0; i < n; i++) l[i] = l[i] * m[i] >> 7; return 0; });
        test("shift counts", (n, k) -> { for (int i = 0; i < n; i++) a[i] = (a[i] << b[i]) + (a[i] >> k + 25) + (a[i] >>> b[i]); return 0; });
        test("long shift counts", (n, k) -> { for (int i = 0; i < n; i++) l[i] = (l[i] << b[i]) + (m[i] >>> k + 55); return 0; });
        test("rotations", (n, k) -> { for (int i = 0; i < n; i++) { a[i] = Integer.rotateLeft(a[i], 5); l[i] = Long.rotateRight(l[i], 9); } return 0; });
        test("division", (n, k) -> { for (int i = 0; i < n; i++) a[i] = a[i] / 7 + b[i] % 4; return 0; });
        test("long division", (n, k) -> { for (int i = 0; i < n; i++) l[i] = l[i] / 1000003 + m[i] % 7 + Math.unsignedMultiplyHigh(l[i], m[i]) + (m[i] >> 63); return 0; });
        test("bytes", (n, k) -> { for (int i = 0; i < n; i++) y[i] = (byte) (y[i] + z[i] ^ k + i); return 0; });
        test("byte products", (n, k) -> { for (int i = 0; i < n; i++) y[i] = (byte) (y[i] * z[i] + (z[i] << 3)); return 0; });
        test("byte means", (n, k) -> { for (int i = 0; i < n; i++) y[i] = (byte) ((y[i] & 255) + z[i] >> 1); return 0; });
        test("shorts", (n, k) -> { for (int i = 0; i < n; i++) s[i] = (short) (s[i] * c[i] - (byte) s[i] + (c[i] << 20) + y[i]); return 0; });
        test("chars", (n, k) -> { for (int i = 0; i < n; i++) c[i] = (char) ((char) (s[i] + 1) / 4 + ((short) c[i] >> 2)); return 0; });
        test("booleans", (n, k) -> { for (int i = 0; i < n; i++) t[i] = t[i + 1] ^ t[i]; return 0; });
        test("floats", (n, k) -> { for (int i = 0; i < n; i++) f[i] = Math.abs(-f[i] * k + g[i]) / (g[i] - 3); return 0; });
        test("doubles", (n, k) -> { for (int i = 0; i < n; i++) d[i] = Math.sqrt(Math.abs(d[i])) / e[i] - -e[i] * 0.1; return 0; });
        test("rounding", (n, k) -> { for (int i = 0; i < n; i++) e[i] = Math.floor(e[i]) + 3 * Math.ceil(d[i]) - Math.rint(e[i] * 1.5); return 0; });
        test("least", (n, k) -> { for (int i = 0; i < n; i++) { e[i] = Math.min(d[i], -d[i + 5]); g[i] = Math.max(-f[i], f[i + 5] * 0); } return 0; });
        test("fused", (n, k) -> { for (int i = 0; i < n; i++) { d[i] = Math.fma(e[i], 0.3, d[i]); f[i] = Math.fma(g[i], g[i], k); } return 0; });
        test("fills", (n, k) -> { for (int i = 0; i < n; i++) { y[i] = (byte) k; c[i] = 'x'; l[i] = -k; f[i] = k; t[i] = true; } return 0; });
        test("indices", (n, k) -> { int j = k; for (int i = 0; i < n; i++, j -= 3) { a[i] = i * j; m[i] = i; } return j; });
        test("long counter", (n, k) -> { for (long i = 0; i < n; i++) l[(int) i] += i * 5; return 0; });
        test("crowded", (n, k) -> {
            for (int i = 0; i < n; i++) a[i] = (((((((((a[i] + 11) * 13 ^ 17) * 19 + 23) * 29 ^ 31) * 37 + 41) * 43 ^ 47) * 53 + 59) * 61 ^ 67) * 71 + 73) * k;
            return 0;
        });
    }

    static void conversions() {
        test("widening", (n, k) -> { for (int i = 0; i < n; i++) { l[i] = y[i] + (a[i] & 0xFFFFFFFFL); m[i] = c[i]; } return 0; });
        test("narrowing", (n, k) -> { for (int i = 0; i < n; i++) { y[i] = (byte) l[i]; s[i] = (short) m[i]; b[i] = (int) l[i]; } return 0; });
        test("to floats", (n, k) -> { for (int i = 0; i < n; i++) { f[i] = a[i]; e[i] = a[i] + (double) g[i]; g[i] = (float) d[i]; } return 0; });
        test("from longs", (n, k) -> { for (int i = 0; i < n; i++) { f[i] = l[i]; d[i] = m[i]; } return 0; });
        test("to ints", (n, k) -> { for (int i = 0; i < n; i++) { a[i] = (int) f[i]; b[i] = (int) d[i]; } return 0; });
        test("to longs", (n, k) -> { for (int i = 0; i < n; i++) { l[i] = (long) f[i]; m[i] = (long) d[i]; } return 0; });
        test("bits", (n, k) -> { for (int i = 0; i < n; i++) a[i] = Float.floatToRawIntBits(g[i]) + Integer.bitCount(a[i]) + Long.bitCount(l[i]); return 0; });
    }

    static void choices() {
        test("clamp", (n, k) -> { for (int i = 0; i < n; i++) b[i] = Math.min(Math.max(b[i], k), 40) + Math.abs(a[i]); return 0; });
        test("long clamp", (n, k) -> { for (int i = 0; i < n; i++) l[i] = Math.min(l[i], m[i]) + Math.max(m[i], k); return 0; });
        test("comparisons", (n, k) -> {
            for (int i = 0; i < n; i++) { int x = b[i]; a[i] = (x < k ? 1 : 0) + (x <= k ? 2 : 0) + (x == k ? 4 : 0) + (x != 3 ? 8 : 0) + (x >= k ? 16 : 0) + ((x & 6) == 0 ? 32 : 0); }
            return 0;
        });
        test("unordered", (n, k) -> {
            for (int i = 0; i < n; i++) { double x = d[i], w = e[i]; a[i] = (x < w ? 1 : 0) + (x <= w ? 2 : 0) + (x == w ? 4 : 0) + (x > w ? 8 : 0) + (!(x >= w) ? 16 : 0) + (!(x < w) ? 32 : 0); }
            return 0;
        });
        test("mixed sizes", (n, k) -> { for (int i = 0; i < n; i++) { long x = l[i], w = m[i]; l[i] = f[i] > k ? x : w; m[i] = b[i] > k ? w : 7; } return 0; });
        test("ladder", (n, k) -> { for (int i = 0; i < n; i++) { double x = e[i]; d[i] = x < -9 ? -9 : x > k && x < 40 ? d[i] * x : x; } return 0; });
        test("some stores", (n, k) -> { for (int i = 0; i < n; i++) { if (a[i] < 0) a[i] = k; else l[i] = a[i]; if (f[i] > 1) f[i] = g[i]; } return 0; });
        test("some bytes", (n, k) -> { for (int i = 0; i < n; i++) if (y[i] < 0) y[i] = 0; return 0; });
        test("shorter array", (n, k) -> { int[] few = k == 7 ? new int[0] : Arrays.copyOf(b, k * 11); for (int i = 0; i < n; i++) a[i] = i < few.length ? few[i] : -1; return 0; });
        test("either way", (n, k) -> { for (int i = 0; i < n; i++) { if (k > 8) a[i] += b[i]; else if (k > 3) l[i]--; else if (a[i] == 5) return i; } return 0; });
        test("rectifier", (n, k) -> { for (int i = 0; i < n; i++) { float x = f[i]; f[i] = x > 0 ? x : x * 0.125f; } return 0; });
    }

    static void reductions() {
        test("sums", (n, k) -> { int x = k; long w = -k; for (int i = 0; i < n; i++) { x += a[i] * b[i]; w = w - a[i] + l[i]; } return x + w; });
        test("extremes", (n, k) -> { int lo = k; long hi = k; for (int i = 0; i < n; i++) { lo = Math.min(lo, b[i]); hi = Math.max(m[i], hi); } return lo + hi; });
        test("greatest", (n, k) -> { double x = -0.0; float w = k; for (int i = 1; i < n; i++) { x = Math.max(x, a[i] * 0.5); w = Math.min(g[i], w); } return Double.hashCode(x) + Float.hashCode(w); });
        test("fields", (n, k) -> { position = k; for (int i = 0; i < n; i++) { total += a[i]; b[position++] = i; } return total + position; });
        test("bitwise", (n, k) -> { int x = -1, o = k; long w = k; for (int i = 0; i < n; i++) { x &= b[i] | 0x7F0; o |= b[i] & 0x55; w ^= l[i]; } return x * 1000 + o + w; });
        test("hash", (n, k) -> { int h = k; for (int i = 0; i < n; i++) h = 31 * h + y[i]; return h; });
        test("long hash", (n, k) -> { long h = k; for (int i = 0; i < n; i++) h = (h << 5) - h - l[i] * 3; return h; });
        test("alternating", (n, k) -> { int h = k; for (int i = 0; i < n; i++) h = a[i] - h; return h; });
        test("no reduction", (n, k) -> { int h = k; for (int i = 0; i < n; i++) h = h * 31 ^ a[i]; return h; });
        test("prefix sums", (n, k) -> { int h = k; for (int i = 0; i < n; i++) a[i] = h += b[i]; return h; });
        test("counting", (n, k) -> { int x = 0; long w = 0; for (int i = 0; i < n; i++) { if (b[i] > k) x++; if (a[i] < 0) w += a[i]; } return x + w; });
        test("no array", (n, k) -> { int x = 0; for (int i = n; i > -9; i -= 2) x += i * i ^ k; return x; });
        test("ordered sum", (n, k) -> { double x = 0; for (int i = 0; i < n; i++) x += a[i] * 0.1; return Double.doubleToLongBits(x); });
    }

    static void overlaps() {
        test("ahead", (n, k) -> move(a, a, n, k, 0));
        test("behind", (n, k) -> move(a, a, n, 0, k));
        test("apart", (n, k) -> move(a, b, n, 1, k));
        test("fixed distance", (n, k) -> { for (int i = 0; i < n; i++) y[i + 17] = (byte) (y[i] + 1); return 0; });
        test("read after", (n, k) -> { int x = 0; for (int i = 0; i < n; i++) { a[i] = i; x += a[i + 5]; } return x; });
        test("two stores", (n, k) -> { for (int i = 0; i < n; i++) { s[i] = 1; s[i + k] = (short) i; } return 0; });
        test("stencil", (n, k) -> { for (int i = 1; i < n; i++) d[i] = e[i - 1] + e[i] * 2 + e[i + 1]; return 0; });
        test("descending", (n, k) -> { for (int i = n; i > 0; i--) a[i + k] = a[i] + b[i - 1]; return 0; });
        test("knapsack", (n, k) -> { for (int i = n; i >= k; i--) a[i] = Math.max(a[i], a[i - k] + i); return 0; });
        test("backwards", (n, k) -> { long x = 0; int i = n; for (; i > 0 && b[i] != k + 50; i--) { x += a[i]; if (l[i] > 0) l[i + 1] = i; } return x + i; });
        test("last index", (n, k) -> { int i = n, h = 0; for (; i >= 0 && (y[i] & 127) != k; i--) h += i * i; return h + i; });
        test("backward hash", (n, k) -> { int h = 0; for (int i = n; i >= 0; i--) h = h * 31 + a[i]; return h; });
        test("fixed element", (n, k) -> { for (int i = 9; i < n; i++) e[i] += e[k * 10] * d[i + 1] + e[3]; return 0; });
        test("fixed byte", (n, k) -> { for (int i = n; i > 9; i--) y[i] += y[k * 10]; return 0; });
        test("buffer", (n, k) -> { ByteBuffer v = ByteBuffer.wrap(y).order(ByteOrder.LITTLE_ENDIAN); long x = 0; for (int i = 0; i < n / 4; i++) x += v.getInt(i * 4 + k); return x; });
        test("direct", (n, k) -> { long x = 0; for (int i = 0; i < n; i++) DIRECT.putInt(4 * i + k, a[i]); for (int i = n; i > 0; i--) x += DIRECT.getShort(2 * i); return x; });
        test("askew", (n, k) -> { for (int i = 0; i < n; i++) DIRECT.putInt(4 * i + k * 4 + k % 3, DIRECT.getInt(4 * i + 2) + i); return DIRECT.hashCode(); });
        test("search", (n, k) -> { int i = 0; for (; i < n; i++) if (b[i] == k) break; return i; });
        test("copy until", (n, k) -> { int i = 0; for (; i < n && (c[i] & 127) != k; i++) y[i] = (byte) c[i]; return i; });
        test("sum until", (n, k) -> { long x = 0; int h = 1; for (int i = 0; i < n && (a[i] & 255) != k; i++) { x += l[i]; h = h * 33 + b[i]; } return x ^ h; });
        test("store first", (n, k) -> { for (int i = 0; i < n; i++) { l[i] = i; if ((a[i] & 127) == k) return i; } return -1; });
        test("mismatch", (n, k) -> { for (int i = 0; i < n; i++) if ((y[i] & 63) == (z[i + k] & 63)) return i; return -1; });
    }

    static long mix(long[] to, int[] from, int start, int end) {
        long sum = 0;
        for (int i = start; i < end; i++) sum += to[i] = to[i] * 3 + from[i + 1];
        return sum;
    }

    /** Long loops begin with as many iterations as align their vectors. */
    static void alignments() {
        long[] to = new long[700];
        int[] from = new Random(2).ints(701).toArray();
        long hash = 0;
        for (int i = 0; i < 120; i++) hash = hash * 31 + mix(to, from, i % 17, i < 60 ? 700 - i % 9 : i * 5 - 300);
        System.out.println("aligned " + hash + " " + Arrays.hashCode(to));
    }

    static long scramble(byte[] bytes, int end, byte stop) {
        int hash = 0, i = 0;
        for (; i < end && bytes[i] != stop; i++) hash = hash * 31 + bytes[i];
        return (long) hash << 32 | i;
    }

    /** A loop that has had a distant end keeps its poll, and its vectors then go through a long array in strips. */
    static void strips() {
        byte[] bytes = new byte[600_000];
        for (int i = 0; i < 300; i++) bytes[i * 1999] = (byte) (i % 100);
        long hash = 0;
        for (int i = 0; i < 400; i++) hash = hash * 31 + scramble(bytes, i % 2 == 0 ? Integer.MAX_VALUE : 500, (byte) 1);
        bytes[550_001] = -1;
        System.out.println("strips " + hash + " " + scramble(bytes, bytes.length, (byte) -1) + " " + scramble(bytes, 1 << 19, (byte) -2));
    }

    public static void main(String[] args) {
        maps();
        conversions();
        choices();
        reductions();
        overlaps();
        alignments();
        strips();
    }
}
