// What d3-array has only from version 2 on. conda-forge has version 1.

/** A Map from each key to its items, in order of first appearance. */
function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** The first of the least items by `compare`, or undefined. */
const leastOf = (items, compare) =>
  items.reduce((least, item) => (least === undefined || compare(item, least) < 0 ? item : least), undefined);

const greatestBy = (items, valueOf) => leastOf(items, (a, b) => valueOf(b) - valueOf(a));

function runningSums(numbers) {
  let sum = 0;
  return numbers.map((number) => (sum += number));
}

/** From 0 to 1. */
function hashOf(text, seed = 0x811c9dc5) {
  let hash = seed;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return ((hash ^ (hash >>> 15)) >>> 0) / 2 ** 32;
}
