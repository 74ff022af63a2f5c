// Work for perf to record: compiled code, V8's built-in functions and its garbage collector. Takes a number of rounds.
let sum = 0;
for (let round = 0; round < Number(process.argv[2]); round++) {
  const orders = new Map();
  for (let i = 0; i < 20000; i++) orders.set(`item-${(i * 7919 + round) % 5000}`, JSON.stringify([i % 97, round]));
  sum += [...orders.values()].map(text => JSON.parse(text)).sort((a, b) => a[0] - b[0]).filter(order => /7/.test(order)).length;
}
console.log(sum);
