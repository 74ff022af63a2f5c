import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.Recording;

/**
 * Made shop.jfr, on JDK 17: two clerks price orders, print receipts and queue for one ledger.
 *
 * <pre>javac Shop.java &amp;&amp; java -Xmx64m Shop shop.jfr</pre>
 *
 * Only the events named below are on, so the recording says nothing about the machine.
 */
public class Shop {
    private static final Object LEDGER = new Object();
    private static volatile long takings;

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
            recording.enable("jdk.ObjectAllocationSample").with("throttle", "100/s").withStackTrace();
            recording.enable("jdk.JavaMonitorEnter").withThreshold(Duration.ofMillis(1)).withStackTrace();
            recording.start();
            List<Thread> clerks = List.of(new Thread(Shop::serve, "clerk-1"), new Thread(Shop::serve, "clerk-2"));
            clerks.forEach(Thread::start);
            for (Thread clerk : clerks)
                clerk.join();
            recording.stop();
            recording.dump(Path.of(args[0]));
        }
    }

    static void serve() {
        for (int order = 0; order < 100; order++) {
            long total = price(order);
            record(total + printReceipt(total).size());
        }
    }

    static long price(int order) {
        return discount(order, 2_000_000) + tax(order, 1_000_000);
    }

    static long discount(long amount, int rules) {
        for (long rule = 1; rule < rules; rule++)
            amount = amount * 31 % 1_000_003 + rule;
        return amount;
    }

    static long tax(long amount, int rates) {
        for (long rate = 1; rate < rates; rate++)
            amount = amount * 17 % 999_983 + rate;
        return amount;
    }

    static List<String> printReceipt(long total) {
        List<String> lines = new ArrayList<>();
        for (int item = 0; item < 20_000; item++)
            lines.add(Long.toString(total + item));
        return lines;
    }

    static void record(long total) {
        synchronized (LEDGER) {
            takings += tax(total, 3_000_000);
        }
    }
}
