import jakarta.servlet.http.*;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.stream.*;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** A server for the load command: embedded Tomcat 10, with a greeting, a listing in JSON and an echo. */
public class Shop extends HttpServlet {
    record Item(int id, String name, BigDecimal price, LocalDate added) {
        static Item numbered(int id) {
            return new Item(id, "item-" + Integer.toString(id * 7919, 36), BigDecimal.valueOf(id * 137L, 2), LocalDate.ofEpochDay(19_000 + id));
        }

        String json() {
            return "{\"id\":" + id + ",\"name\":\"" + name + "\",\"price\":" + price + ",\"added\":\"" + added + "\"}";
        }
    }

    @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("application/json;charset=UTF-8");
        response.getWriter().write(switch (request.getPathInfo()) {
            case "/items" -> IntStream.range(0, Integer.parseInt(request.getParameter("count")))
                    .mapToObj(Item::numbered).map(Item::json).collect(Collectors.joining(",", "[", "]"));
            default -> "\"hello\"";
        });
    }

    @Override protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        request.getInputStream().transferTo(response.getOutputStream());
    }

    public static void main(String[] args) throws Exception {
        var tomcat = new Tomcat();
        tomcat.setSilent(true);
        tomcat.setBaseDir(Files.createTempDirectory("shop").toString());
        var connector = new Connector();
        connector.setPort(0);
        connector.setProperty("address", "127.0.0.1");
        tomcat.setConnector(connector);
        Tomcat.addServlet(tomcat.addContext("", null), "shop", new Shop()).addMapping("/*");
        tomcat.start();
        System.out.println(connector.getLocalPort());
        tomcat.getServer().await();
    }
}
