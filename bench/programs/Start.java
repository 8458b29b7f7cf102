/** Does next to nothing, so its wall time is the cost of starting and ending a VM. */
public class Start {
    public static void main(String[] args) {
        System.out.println("started");
    }
}
