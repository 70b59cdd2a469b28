// What run_data.cpp says of the whole run: its tests, and the functions that every scope refers to by id.

const PATHLESS = "folded"; // The kind of the stand-in for pathless calls, as reports store it.

class Run {
  #allGrouped = null;
  #librariesGrouped = null;
  #byKey = null;
  #byName = null;
  #byStem = null;

  constructor(data, failures) {
    this.tests = data.tests.map(({summary, ...rest}) => ({
      ...summary,
      ...rest,
      ownName: summary.name,
      name: summary.round ? `${summary.name} (round ${summary.round})` : summary.name,
      isRough: summary.duration_ns < 100 * (summary.duration_step_ns ?? 0),
    }));
    this.functions = data.functions.map(([name, short, group, file, line, kind], id) => ({
      id,
      name,
      short,
      group,
      file,
      line,
      kind,
    }));
    // A destructor can have several bodies with one name.
    const seen = new Map();
    for (const fn of this.functions)
      seen.set(fn.name + fn.file, (fn.twin = (seen.get(fn.name + fn.file) ?? 0) + 1));
    this.failures = failures;
    this.measuresCpu = this.tests.some((test) => "cpu_ns" in test);
    this.notes = data.notes;
    this.build = data.build;
    this.bucketMidpoints = data.buckets.midpoint;
    this.reach = data.reach;
  }

  /**
   * By id, what stands for each function: itself, or its template. Library functions that folding leaves,
   * for want of a caller, are always grouped: a framework may instantiate some for every test.
   */
  representatives(folded, grouped) {
    if (grouped) return (this.#allGrouped ??= this.#groupInstantiations(() => true));
    if (folded) return (this.#librariesGrouped ??= this.#groupInstantiations((fn) => fn.kind === "library"));
    return this.functions;
  }

  // A template takes the id and place of its first instantiation.
  #groupInstantiations(isGrouped) {
    const templates = new Map();
    return this.functions.map((fn) => {
      if (!fn.group || !isGrouped(fn)) return fn;
      if (!templates.has(fn.group))
        templates.set(fn.group, {...fn, name: fn.group, short: fn.group, members: []});
      const template = templates.get(fn.group);
      template.members.push(fn);
      return template;
    });
  }

  /** Undefined if this report has no such function. */
  functionWithKey(key) {
    if (!key) return undefined;
    this.#byKey ??= new Map(this.functions.map((fn) => [functionKey(fn), fn]));
    return this.#byKey.get(key);
  }

  // Those with the same short name up to its parameters, and another whole name.
  #namesakesOf(fn) {
    const stem = ({short}) => short.replace(/\([^]*$/, "");
    this.#byStem ??= groupedBy(this.functions, stem);
    return this.#byStem.get(stem(fn)).filter((other) => other.name !== fn.name);
  }

  hasOverloads(fn) {
    return this.#namesakesOf(fn).length > 0;
  }

  /** Where its short name is another's too: its whole name, from the word at which that differs from theirs. */
  differenceOf(fn) {
    const [MOST_COMPARED, SHOWN_LETTERS] = [200, 32];
    const alike = this.#namesakesOf(fn).filter((other) => other.short === fn.short);
    if (alike.length === 0) return null;
    let same = 0;
    for (const {name} of alike.slice(0, MOST_COMPARED)) {
      if (!name.startsWith(fn.name.slice(0, same))) continue;
      while (same < name.length && name[same] === fn.name[same]) same++;
    }
    while (same > 0 && /\w/.test(fn.name[same - 1])) same--;
    return fn.name.slice(same, same + SHOWN_LETTERS);
  }

  /** The function that a frame of a stack is in, if it was traced. */
  functionOfFrame(frame) {
    this.#byName ??= groupedBy(this.functions, (fn) => fn.name);
    const named = this.#byName.get(frame.function) ?? [];
    return named.length === 1 ? named[0] : named.find((fn) => fn.file === frame.file);
  }

  /** The tests that spend the most time in a function or a template, and how many call it at all. */
  testsReaching(fn, folded) {
    const {counts, visits} = this.reach[folded ? "folded" : "whole"][fn.members ? "templates" : "functions"];
    const row = counts.function.findIndex((id) =>
      fn.members ? this.functions[id].group === fn.group : id === fn.id,
    );
    const first = d3.sum(counts.listed.slice(0, Math.max(row, 0)));
    return {
      count: counts.tests[row] ?? 0,
      visits: d3
        .range(first, first + (counts.listed[row] ?? 0))
        .map((i) => ({
          subject: this.tests[visits.test[i]],
          calls: visits.calls[i],
          total: visits.time[i],
          estimated: visits.estimated[i],
        })),
    };
  }
}

/** Names a function in the address. It is the same in every report that has the function. */
function functionKey({id}) {
  const fn = run.functions[id];
  const part = (seed) =>
    Math.floor(hashOf(`${fn.name}\n${fn.file}\n${fn.twin}`, seed) * 36 ** 5).toString(36);
  return (fn.key ??= part(1) + part(2));
}

/** Adds to the tally `{subject, calls, total}` that `tallies` keeps for a test or a function. */
function addCalls(tallies, subject, calls, total, guessed = false, estimated = false) {
  if (!tallies.has(subject)) tallies.set(subject, {subject, calls: 0, total: 0});
  const tally = tallies.get(subject);
  tally.calls += calls;
  tally.total += total;
  tally.guessed ||= guessed;
  tally.estimated ||= estimated;
}

let run = null;
