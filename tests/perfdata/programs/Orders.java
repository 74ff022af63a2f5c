// Work for perf to record: interpreted and compiled code, the compilers and the garbage collector.
import java.util.Map;
import java.util.TreeMap;

public class Orders {
    static int total(int seed) {
        Map<String, Long> totals = new TreeMap<>();
        for (long i = 0; i < 4000; i++)
            totals.merge("item-" + (i * 7919 + seed) % 1500, i * 104729 % 9973, Long::sum);
        return totals.size();
    }

    public static void main(String[] arguments) {
        long sum = 0;
        for (int seed = 0; seed < 500; seed++)
            sum += total(seed);
        System.out.println(sum);
    }
}
