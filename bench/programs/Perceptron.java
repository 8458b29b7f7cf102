import java.util.Random;

/** Trains a small neural network. Style: dot products and updates over jagged arrays of doubles. */
public class Perceptron {
    final double[][] weights;
    final double[] outputs;

    Perceptron(int inputs, int units, Random random) {
        weights = new double[units][];
        for (int u = 0; u < units; u++) weights[u] = random.doubles(inputs, -0.3, 0.3).toArray();
        outputs = new double[units];
    }

    double[] forward(double[] in) {
        for (int u = 0; u < weights.length; u++) {
            double sum = 0;
            for (int i = 0; i < in.length; i++) sum += weights[u][i] * in[i];
            outputs[u] = sum / (1 + Math.abs(sum));
        }
        return outputs;
    }

    double[] backward(double[] in, double[] errors) {
        double[] earlier = new double[in.length];
        for (int u = 0; u < weights.length; u++) {
            double slope = errors[u] * (1 - Math.abs(outputs[u]));
            for (int i = 0; i < in.length; i++) {
                earlier[i] += slope * weights[u][i];
                weights[u][i] += 0.02 * slope * in[i];
            }
        }
        return earlier;
    }

    public static void main(String[] args) {
        Steady.measure(() -> {
            Random random = new Random(5);
            Perceptron hidden = new Perceptron(48, 64, random), last = new Perceptron(64, 1, random);
            double loss = 0;
            for (int step = 0; step < 1200; step++) {
                double[] in = random.doubles(48).toArray();
                double error = (in[0] - in[1]) / 2 - last.forward(hidden.forward(in))[0];
                hidden.backward(in, last.backward(hidden.outputs, new double[] {error}));
                loss += error * error;
            }
            return Math.round(loss * 1e6);
        });
    }
}
