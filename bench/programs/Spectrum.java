/** Takes Fourier transforms recursively. Style: an immutable complex number class, held in arrays. */
public class Spectrum {
    record Complex(double re, double im) {
        Complex plus(Complex o) { return new Complex(re + o.re, im + o.im); }
        Complex minus(Complex o) { return new Complex(re - o.re, im - o.im); }
        Complex times(Complex o) { return new Complex(re * o.re - im * o.im, re * o.im + im * o.re); }
    }

    static Complex[] transform(Complex[] x) {
        int half = x.length / 2;
        if (half == 0) return x;
        Complex[] even = new Complex[half], odd = new Complex[half], y = new Complex[x.length];
        for (int k = 0; k < half; k++) {
            even[k] = x[2 * k];
            odd[k] = x[2 * k + 1];
        }
        even = transform(even);
        odd = transform(odd);
        for (int k = 0; k < half; k++) {
            double angle = -Math.PI * k / half;
            Complex turned = new Complex(Math.cos(angle), Math.sin(angle)).times(odd[k]);
            y[k] = even[k].plus(turned);
            y[k + half] = even[k].minus(turned);
        }
        return y;
    }

    public static void main(String[] args) {
        Complex[] signal = new java.util.Random(3).doubles(1 << 14).mapToObj(d -> new Complex(d, 0)).toArray(Complex[]::new);
        Steady.measure(() -> {
            double power = 0;
            for (Complex c : transform(signal)) power += Math.hypot(c.re, c.im);
            return Math.round(power);
        });
    }
}
