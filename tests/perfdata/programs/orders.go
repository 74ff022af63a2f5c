// Work for perf to record: methods, maps and the garbage collector.
package main

import (
	"fmt"
	"sort"
)

type order struct {
	item  string
	cents int
}

type ledger struct{ orders []order }

func (l *ledger) take(seed int) {
	for i := 0; i < 4000; i++ {
		l.orders = append(l.orders, order{fmt.Sprint("item-", (i*7919+seed)%1500), i * 104729 % 9973})
	}
}

func (l *ledger) total() int {
	sort.Slice(l.orders, func(a, b int) bool { return l.orders[a].cents < l.orders[b].cents })
	totals := map[string]int{}
	for _, o := range l.orders {
		totals[o.item] += o.cents
	}
	return len(totals)
}

func main() {
	sum := 0
	for seed := 0; seed < 300; seed++ {
		l := ledger{}
		l.take(seed)
		sum += l.total()
	}
	fmt.Println(sum)
}
