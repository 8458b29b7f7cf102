import java.util.Random;

/** Greys, blurs and outlines a picture. Style: nested counted loops over rows of floats and packed pixels. */
public class ImageFilters {
    private static final int WIDTH = 640, HEIGHT = 480;

    static float[][] grey(int[] pixels) {
        float[][] out = new float[HEIGHT][WIDTH];
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                int rgb = pixels[y * WIDTH + x];
                out[y][x] = 0.299f * (rgb >> 16 & 255) + 0.587f * (rgb >> 8 & 255) + 0.114f * (rgb & 255);
            }
        }
        return out;
    }

    static float[][] convolve(float[][] in, float[][] kernel) {
        float[][] out = new float[HEIGHT][WIDTH];
        int reach = kernel.length / 2;
        for (int y = reach; y < HEIGHT - reach; y++) {
            for (int x = reach; x < WIDTH - reach; x++) {
                float sum = 0;
                for (int i = 0; i < kernel.length; i++) {
                    for (int j = 0; j < kernel.length; j++) sum += kernel[i][j] * in[y + i - reach][x + j - reach];
                }
                out[y][x] = sum;
            }
        }
        return out;
    }

    static void blend(float[] into, float[] other, float share) {
        for (int x = 0; x < into.length; x++) into[x] += (other[x] - into[x]) * share;
    }

    static long process(int[] pixels) {
        float[][] blurred = grey(pixels);
        for (int pass = 0; pass < 8; pass++) {
            for (int y = 1; y < HEIGHT; y++) blend(blurred[y], blurred[y - 1], 0.25f);
        }
        float[][] across = convolve(blurred, new float[][] {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}});
        float[][] down = convolve(blurred, new float[][] {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}});
        int[] histogram = new int[256];
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) histogram[Math.min(255, (int) (Math.abs(across[y][x]) + Math.abs(down[y][x])))]++;
        }
        return java.util.Arrays.hashCode(histogram);
    }

    public static void main(String[] args) {
        int[] pixels = new Random(4).ints(WIDTH * HEIGHT).toArray();
        Steady.measure(() -> process(pixels));
    }
}
