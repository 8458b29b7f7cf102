class Constants {
    static final int LATER = Other.BASE + 1; // CONST 42
    static final int CYCLE = Other.CYCLE; // CONST <nil>
    static class Other {
        static final int BASE = 41; // CONST 41
        static final int CYCLE = Constants.CYCLE; // CONST <nil>
    }
    final int wraps = Integer.MAX_VALUE + 1; // CONST -2147483648
    final int overflow = Integer.MIN_VALUE / -1; // CONST -2147483648
    final int undefined = 1 / 0; // CONST <nil>
    final int shifted = -8 >>> 33L; // CONST 2147483644
    final long wide = 1L << 65; // CONST 2
    final int saturated = (int) 1e30; // CONST 2147483647
    final long notANumber = (long) Double.NaN; // CONST 0
    final byte narrowed = (byte) 200; // CONST -56
    final char letter = 'a' + 1; // CONST 98
    final double widened = 1 / 2; // CONST 0
    final double remainder = -5.5 % 2; // CONST -1.5
    final boolean unordered = Float.NaN != Float.NaN; // CONST true
    final String text = "" + letter + 1.0f + 1e7 + 1e-3 + Double.MIN_VALUE + true + 2L; // CONST b1.01.0E70.0014.9E-324true2
    final String chosen = 1 > 2 ? "a" : (String) "b"; // CONST b
    final Object notConstant = "a"; // CONST <nil>
}
