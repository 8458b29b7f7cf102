import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Writes and reads delimited text. Style: stacked readers, writers and data streams, with charsets and a tokenizer. */
public class Tables {
    static long roundTrip() throws IOException {
        var text = new ByteArrayOutputStream();
        try (var out = new PrintWriter(new OutputStreamWriter(text, StandardCharsets.UTF_8))) {
            for (int i = 0; i < 15_000; i++) {
                out.print(i % 7 == 0 ? "Zo\u00eb" : "Sam");
                out.print(';');
                out.print(i * 37L);
                out.println(";open");
            }
        }
        var binary = new ByteArrayOutputStream();
        try (var in = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(text.toByteArray()), StandardCharsets.UTF_8));
                var out = new DataOutputStream(new BufferedOutputStream(binary))) {
            for (String line; (line = in.readLine()) != null; ) {
                var fields = new StringTokenizer(line, ";");
                out.writeUTF(fields.nextToken());
                out.writeLong(Long.parseLong(fields.nextToken()));
                out.writeBoolean(fields.nextToken().equalsIgnoreCase("OPEN"));
            }
        }
        return Arrays.hashCode(binary.toByteArray());
    }

    public static void main(String[] args) {
        Steady.measure(() -> {
            try {
                return roundTrip();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
