import java.awt.*;
import java.awt.image.BufferedImage;
import java.io.*;
import java.lang.foreign.Linker;
import java.nio.file.*;
import java.util.concurrent.Callable;
import javax.imageio.ImageIO;

/** Probes for each feature that bromo lacks, as a library would, and goes on. */
public class Absent {
    static class Sample extends jdk.jfr.Event {}

    static void probe(String name, Callable<Object> use) {
        try {
            System.out.println(name + ": " + use.call());
        } catch (Exception | LinkageError e) {
            System.out.println(name + ": " + e.toString().replaceAll(" \\(.*", ""));
        }
    }

    public static void main(String[] args) throws Exception {
        probe("JNI", () -> {
            System.load(Files.writeString(Path.of("libown.so"), "").toAbsolutePath().toString());
            return "loaded";
        });
        probe("linker", Linker::nativeLinker);
        probe("headless", GraphicsEnvironment::isHeadless);
        probe("desktop", Desktop::isDesktopSupported);
        probe("window", Frame::new);
        var image = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB);
        probe("font", () -> image.createGraphics().getFontMetrics().stringWidth("text"));
        probe("drawing", () -> {
            image.createGraphics().fillRect(0, 0, 4, 4);
            return "drawn";
        });
        probe("conversion", () -> java.awt.color.ColorSpace.getInstance(java.awt.color.ColorSpace.CS_GRAY).toRGB(new float[1]));
        probe("JPEG", () -> ImageIO.write(image, "jpeg", new ByteArrayOutputStream()));
        probe("attach", () -> com.sun.tools.attach.VirtualMachine.attach(Long.toString(ProcessHandle.current().pid())));
        probe("JFR", jdk.jfr.FlightRecorder::isAvailable);
        probe("recording", jdk.jfr.Recording::new);
        probe("event", () -> {
            var sample = new Sample();
            sample.commit();
            return sample.isEnabled();
        });
    }
}
