import java.math.*;
import java.util.*;
import java.util.function.*;

/** Bit operations, Math and BigInteger at their edges. */
public class IntrinsicMaths {
    static final Random random = new Random(3);
    static long sum;

    static void note(long x) { sum = sum * 1_000_003 + x; }

    static void note(double x) { note(Double.doubleToLongBits(x)); }

    static void note(BigInteger x) { note(x.hashCode() + x.bitLength() + x.signum() + x.getLowestSetBit()); }

    static void report(String what) {
        System.out.println(what + " " + sum);
        sum = 0;
    }

    static void floating(double x, double y) {
        float f = (float) x, g = (float) y;
        for (double result : new double[] {Math.min(x, y), Math.max(x, y), Math.min(f, g), Math.max(f, g), Math.signum(x), Math.pow(x, 2),
                StrictMath.copySign(x, y), Math.copySign(y, x == x ? x : 1), Math.copySign(g, f == f ? f : 1)}) {
            note(result);
        }
        note(Math.round(x) + 31L * Math.round(f));
    }

    /** Math may differ from StrictMath in the last bit, but not on special values, and not from one call to the next. */
    static void elementary(double x, double y, double[] first) {
        double[] results = {Math.exp(x), Math.log(x), Math.pow(x, y)}, strict = {StrictMath.exp(x), StrictMath.log(x), StrictMath.pow(x, y)};
        for (int i = 0; i < results.length; i++) {
            long distance = Math.abs(Double.doubleToLongBits(results[i]) - Double.doubleToLongBits(strict[i]));
            boolean special = strict[i] == 0 || !Double.isFinite(strict[i]);
            if (first[i] == 0) first[i] = results[i];
            if (distance > (special ? 0 : 1) || Double.compare(first[i], results[i]) != 0) System.out.println(i + " " + x + " " + y);
        }
    }

    static void bits(long x, long y) {
        int i = (int) x, j = (int) y;
        note(Long.compress(x, y) + 3 * Long.expand(x, y) + 5L * Integer.compress(i, j) + 7L * Integer.expand(i, j));
        note(Short.reverseBytes((short) i) + 3 * Character.reverseBytes((char) j) + Short.compare((short) i, (short) j));
        note(Long.compare(x, y) + 3 * Integer.compare(i, j) + 9 * Long.compareUnsigned(x, y) + 27 * Integer.compareUnsigned(i, j));
    }

    /** Runs what fits first, since code stops guarding once it has met an overflow. */
    static void exact(long[] values, int width, LongBinaryOperator checked, BinaryOperator<BigInteger> exact) {
        for (boolean fits : new boolean[] {true, false}) {
            for (long x : values) {
                for (long y : values) {
                    if (exact.apply(BigInteger.valueOf(x), BigInteger.valueOf(y)).bitLength() < width != fits) continue;
                    try {
                        note(checked.applyAsLong(x, y));
                    } catch (ArithmeticException e) {
                        note(fits ? 1 : 2);
                    }
                }
            }
        }
    }

    static BigInteger number(int bits) {
        BigInteger x = switch (random.nextInt(4)) {
            case 0 -> BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            case 1 -> new BigInteger(bits / 2 + 1, random).setBit(0).shiftLeft(bits / 2);
            default -> new BigInteger(bits, random).setBit(bits - 1);
        };
        return random.nextInt(4) == 0 ? x.negate() : x;
    }

    static void big(BigInteger x, BigInteger y) {
        BigInteger product = x.multiply(y);
        for (BigInteger result : List.of(product, x.multiply(x), x.pow(3), x.add(y), x.subtract(y), x.divide(y), x.remainder(y),
                product.divide(y), product.add(x).mod(y.abs()), x.gcd(y), product.gcd(y.multiply(y)))) {
            note(result);
        }
        if (y.bitLength() < 600) note(x.modPow(number(40).abs(), y.abs()));
        if (x.gcd(y).equals(BigInteger.ONE) && y.bitLength() < 3000) note(x.modInverse(y.abs()));
        for (BigInteger part : product.abs().sqrtAndRemainder()) note(part);
        note(new BigDecimal(x, 3).divide(new BigDecimal(y), 30, RoundingMode.HALF_EVEN).unscaledValue());
        note(x.toString().hashCode() + x.hashCode() + y.hashCode());
    }

    public static void main(String[] args) {
        double[] doubles = {0, -0.0, 1, -1, 0.5, -0.5, 0.49999999999999994, -0.5000000000000001, 2.5, -2.5, 0x1p52 + 1, 0x1p51 + 0.5,
            0x1p23 + 1, 0x1p31, -0x1p31, 0x1p63, -0x1p63, Double.MIN_VALUE, -Double.MIN_VALUE, 1 / 0.0, -1 / 0.0, Double.NaN};
        for (double x : doubles) for (double y : doubles) floating(x, y);
        report("floating");
        for (double x : doubles) for (double y : doubles) elementary(x, y, new double[3]);
        double[][] firsts = new double[150][3];
        for (int i = 0; i < 30_000; i++) elementary(i % 150 * 0.37, i % 150 * 0.11 - 7, firsts[i % 150]);

        long[] longs = {0, 1, -1, 2, 46341, -46341, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, 3037000500L, -3037000500L,
            Long.MAX_VALUE, Long.MIN_VALUE, 0x123456789ABCDEFL, 0xF0F0FF0033335555L};
        long[] ints = Arrays.copyOf(longs, 8);
        for (long x : longs) for (long y : longs) bits(x, y);
        report("bits");
        exact(longs, 64, (x, y) -> Math.addExact(x, y), BigInteger::add);
        exact(longs, 64, (x, y) -> Math.subtractExact(x, y), BigInteger::subtract);
        exact(longs, 64, (x, y) -> Math.multiplyExact(x, y), BigInteger::multiply);
        exact(ints, 32, (x, y) -> Math.addExact((int) x, (int) y), BigInteger::add);
        exact(ints, 32, (x, y) -> Math.subtractExact((int) x, (int) y), BigInteger::subtract);
        exact(ints, 32, (x, y) -> Math.multiplyExact((int) x, (int) y), BigInteger::multiply);
        report("exact");

        int[] sizes = {1, 31, 32, 33, 64, 65, 96, 97, 128, 160, 161, 255, 512, 700, 2600, 4200, 8000};
        for (int x : sizes) for (int y : sizes) big(number(x), number(y));
        report("BigInteger");
    }
}
