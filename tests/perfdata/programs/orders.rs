// Work for perf to record: generics, closures and trait methods.
use std::collections::{BTreeMap, HashMap};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    cents: u64,
    item: String,
}

#[inline(never)]
fn take(seed: u64) -> Vec<Order> {
    (0..4000).map(|i| Order { cents: i * 104729 % 9973, item: format!("item-{}", (i * 7919 + seed) % 1500) }).collect()
}

#[inline(never)]
fn total(mut orders: Vec<Order>) -> usize {
    orders.sort();
    let mut totals = HashMap::new();
    for order in &orders {
        *totals.entry(order.item.clone()).or_insert(0) += order.cents;
    }
    totals.into_iter().collect::<BTreeMap<_, _>>().len()
}

fn main() {
    let second = std::thread::spawn(|| (0..100).map(|seed| total(take(seed))).sum::<usize>());
    println!("{}", (0..300).map(|seed| total(take(seed))).sum::<usize>() + second.join().unwrap());
}
