import java.awt.*;
import java.awt.color.*;
import java.awt.geom.*;
import java.awt.image.BufferedImage;
import java.beans.Introspector;
import java.io.*;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** The parts of java.desktop that programs without a display use, and that need no native code. */
public class Headless {
    public static void main(String[] args) throws Exception {
        System.out.println(new Color(0x336699).brighter() + " " + Color.decode("#ff8000") + " " + new Font("Serif", Font.BOLD, 12).getName());
        System.out.println(new Rectangle(1, 2, 30, 40).intersection(new Rectangle(new Point(9, 9), new Dimension(50, 5))) + " " + new Insets(1, 2, 3, 4));
        var area = new Area(new Ellipse2D.Double(0, 0, 10, 10));
        area.subtract(new Area(new Rectangle(0, 0, 5, 10)));
        System.out.println(area.getBounds() + " " + new BasicStroke(2).createStrokedShape(new Line2D.Double(0, 0, 8, 0)).getBounds());
        System.out.println(Introspector.getBeanInfo(Point.class).getPropertyDescriptors().length);
        byte[] icc = ICC_Profile.getInstance(ColorSpace.CS_sRGB).getData();
        var profile = (ICC_ProfileRGB) ICC_Profile.getInstance(icc);
        System.out.println(icc.length + " " + Arrays.hashCode(icc) + " " + profile.getMajorVersion() + " " + Arrays.toString(profile.getMediaWhitePoint())
                + " " + profile.getData(ICC_Profile.icSigGrayTRCTag));

        var image = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < 64; i++) image.setRGB(i % 8, i / 8, i * 0x040302);
        image.createGraphics().dispose();
        for (String format : new String[] {"png", "bmp"}) {
            var bytes = new ByteArrayOutputStream();
            ImageIO.write(image, format, bytes);
            BufferedImage read = ImageIO.read(new ByteArrayInputStream(bytes.toByteArray()));
            System.out.println(format + " " + Arrays.hashCode(bytes.toByteArray()) + " " + Arrays.hashCode(read.getRGB(0, 0, 8, 8, null, 0, 8)));
        }
    }
}
