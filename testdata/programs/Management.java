import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CyclicBarrier;
import javax.management.*;

/** What java.management must say on any VM. */
public class Management {
    static Thread locking(String name, Object first, Object second, CyclicBarrier barrier) {
        return Thread.ofPlatform().daemon().name(name).start(() -> {
            synchronized (first) {
                try {
                    barrier.await();
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
                synchronized (second) {
                    System.out.println("no deadlock");
                }
            }
        });
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println("runtime " + (runtime.getUptime() > 0 && runtime.getStartTime() <= System.currentTimeMillis()));
        System.out.println("classes " + (ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 100));
        long before = collections();
        System.gc();
        System.out.println("collected " + (collections() > before));
        System.out.println("heap " + (ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() > 0));

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        System.out.println(Arrays.toString(threads.findMonitorDeadlockedThreads()));
        CyclicBarrier barrier = new CyclicBarrier(2);
        locking("left", "a", "b", barrier);
        locking("right", "b", "a", barrier);
        while (threads.findMonitorDeadlockedThreads() == null) Thread.sleep(10);
        Arrays.stream(threads.getThreadInfo(threads.findMonitorDeadlockedThreads(), 2))
                .map(info -> info.getThreadName() + " " + info.getThreadState() + " by " + info.getLockOwnerName() + " on "
                        + info.getLockInfo().getClassName() + " in " + info.getStackTrace()[0].getClassName())
                .sorted().forEach(System.out::println);
        System.out.println(threads.getThreadInfo(Long.MAX_VALUE));
        long spent = threads.getCurrentThreadCpuTime();
        while (threads.getCurrentThreadCpuTime() < spent + 1_000_000) Thread.sleep(0, 1000);
        System.out.println("own time " + (spent >= 0 && threads.getCurrentThreadUserTime() >= 0));
        System.out.println("threads " + (threads.getPeakThreadCount() >= threads.getThreadCount()
                && threads.getThreadCount() > threads.getDaemonThreadCount() && threads.dumpAllThreads(false, false).length >= 3));
        Thread.getAllStackTraces().forEach((thread, trace) -> {
            if (thread.getName().equals("left")) System.out.println(trace[0].getMethodName());
        });

        System.out.println("untimed " + threads.getThreadInfo(Thread.currentThread().threadId()).getWaitedTime());
        threads.setThreadContentionMonitoringEnabled(true);
        Thread.sleep(20);
        System.out.println("timed " + (threads.getThreadInfo(Thread.currentThread().threadId()).getWaitedTime() >= 19));
        System.out.println("last collection " + ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class).stream()
                .map(bean -> bean.getLastGcInfo()).anyMatch(info -> info != null && info.getId() > 0 && info.getDuration() >= 0
                        && (Integer) info.get("GcThreadCount") > 0
                        && info.getMemoryUsageAfterGc().values().stream().anyMatch(usage -> usage.getUsed() > 0)));

        // Every attribute of every bean either has a value or says that it is unsupported.
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName bean : server.queryNames(new ObjectName("java.lang:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(bean).getAttributes()) {
                try {
                    server.getAttribute(bean, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
    }
}
