import java.io.File;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;

/** Starting, describing and ending processes, and catching a signal. */
public class ChildProcesses {
    static void run(ProcessBuilder builder) throws Exception {
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            System.out.println(new String(process.getInputStream().readAllBytes()).strip() + " -> " + process.waitFor());
        } catch (java.io.IOException e) {
            System.out.println(e.getMessage().strip());
        }
    }

    public static void main(String[] args) throws Exception {
        new File("folder").mkdir();
        Files.writeString(Path.of("folder/script"), "echo \"$# [$1] $ONLY\"; echo error >&2; exit 3");
        ProcessBuilder script = new ProcessBuilder("./script", "", "b").directory(new File("folder"));
        run(script);
        new File("folder/script").setExecutable(true);
        script.environment().clear();
        script.environment().put("ONLY", "this");
        run(script.redirectErrorStream(true));
        run(new ProcessBuilder("no-such-program"));
        run(new ProcessBuilder(""));
        run(new ProcessBuilder("true").directory(new File("missing")));
        run(new ProcessBuilder("wc", "-c").redirectInput(new File("folder/script")));

        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(new ProcessBuilder("echo", "piped"), new ProcessBuilder("tr", "a-z", "A-Z")));
        System.out.println(pipeline.getLast().inputReader().readLine());

        for (boolean forcibly : new boolean[] {false, true}) {
            Process child = new ProcessBuilder("cat", "-u", "-").start();
            child.getOutputStream().write('x');
            child.getOutputStream().flush();
            child.getInputStream().read();
            ProcessHandle handle = child.toHandle(), self = ProcessHandle.current();
            System.out.println(Arrays.toString(handle.info().arguments().get()) + " " + handle.info().user().equals(self.info().user())
                + " " + handle.parent().get().equals(self) + " " + self.children().anyMatch(handle::equals));
            System.out.println((forcibly ? handle.destroyForcibly() : handle.destroy()) + " " + child.waitFor() + " " + handle.isAlive());
        }

        CountDownLatch caught = new CountDownLatch(1);
        Signal.handle(new Signal("USR1"), signal -> {
            System.out.println(signal + " on " + Thread.currentThread().getName() + " in " + Thread.currentThread().getThreadGroup().getName());
            caught.countDown();
        });
        Signal.raise(new Signal("USR1"));
        caught.await();
        for (String name : List.of("KILL", "NONE")) {
            try {
                Signal.handle(new Signal(name), signal -> {});
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
    }
}
