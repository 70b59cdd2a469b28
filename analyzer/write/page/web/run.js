// What run_data.cpp says of the whole run: its tests, and the functions that every scope refers to by id.

const PATHLESS = "folded"; // The kind of the stand-in for pathless calls, as reports store it.

class Run {
  #allGrouped = null;
  #librariesGrouped = null;

  constructor(data) {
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

  /** The tests that spend the most time in a function, and how many call it at all. */
  testsReaching(fn) {
    const {counts, visits} = this.reach;
    const starts = (this.reach.starts ??= runningSums([0, ...counts.listed]));
    const members = fn.members ?? [fn];
    const byTest = new Map();
    for (const {id} of members) {
      for (let i = starts[id]; i < starts[id + 1]; i++) {
        addCalls(byTest, this.tests[visits.test[i]], visits.calls[i], visits.total[i]);
      }
    }
    return {
      visits: [...byTest.values()],
      count: Math.max(
        byTest.size,
        d3.max(members, ({id}) => counts.tests[id] ?? 0),
      ),
      complete: members.every(({id}) => counts.tests[id] === counts.listed[id]),
    };
  }
}

/** Adds to the tally `{subject, calls, total}` that `tallies` keeps for a test or a function. */
function addCalls(tallies, subject, calls, total, guessed = false) {
  if (!tallies.has(subject)) tallies.set(subject, {subject, calls: 0, total: 0});
  const tally = tallies.get(subject);
  tally.calls += calls;
  tally.total += total;
  tally.guessed ||= guessed;
}

let run = null;
