// Work for perf to record: templates, lambdas, threads, the allocator and the kernel. Takes a number of rounds.
#include <algorithm>
#include <cstdio>
#include <map>
#include <regex>
#include <sstream>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#define NOT_INLINED __attribute__((noinline))

namespace orders {

struct Order {
    std::string item;
    long cents;
};

NOT_INLINED std::vector<Order> take(int seed) {
    std::vector<Order> taken;
    for (long i = 0; i < 4000; i++)
        taken.push_back({"catalogue-item-" + std::to_string((i * 7919 + seed) % 1500), i * 104729 % 9973});
    return taken;
}

NOT_INLINED std::string print(std::vector<Order> &taken) {
    std::sort(taken.begin(), taken.end(), [](const Order &a, const Order &b) { return a.cents < b.cents; });
    std::map<std::string, long> totals;
    for (const Order &order : taken)
        totals[order.item] += order.cents;
    std::ostringstream text;
    for (const auto &total : totals)
        text << total.first << '=' << total.second / 100.0 << '\n';
    return text.str();
}

NOT_INLINED long audit(const std::string &text) {
    static const std::regex line("item-([0-9]+)=([0-9]+)");
    std::unordered_map<std::string, int> seen;
    for (std::sregex_iterator at(text.begin(), text.end(), line), end; at != end; ++at)
        seen[(*at)[2]]++;
    return static_cast<long>(seen.size());
}

NOT_INLINED double interest(int days) {
    double sum = 0;
    for (int day = 1; day < days; day++)
        sum += 1.0 / day;
    return sum;
}

NOT_INLINED void work(int rounds) {
    FILE *sink = std::fopen("/dev/null", "w");
    for (int round = 0; round < rounds; round++) {
        std::vector<Order> taken = take(round);
        std::string text = print(taken);
        std::fprintf(sink, "%s%ld %f\n", text.c_str(), audit(text), interest(900000 + round));
    }
    std::fclose(sink);
}

} // namespace orders

int main(int count, char **arguments) {
    int rounds = count > 1 ? std::stoi(arguments[1]) : 100;
    std::thread second([rounds] { orders::work(rounds / 4); });
    orders::work(rounds);
    second.join();
}
