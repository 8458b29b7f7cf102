import static java.nio.file.StandardOpenOption.*;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Defines a class from a mapped file that has been cut short. */
public class TruncatedClass extends ClassLoader {
    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE)) {
            ByteBuffer bytes = file.map(FileChannel.MapMode.READ_WRITE, 0, 1000);
            file.truncate(0);
            new TruncatedClass().defineClass("Gone", bytes, null);
        } catch (InternalError e) {
            System.out.println(e);
        }
    }
}
