// How a function and a test appear wherever they are mentioned.

const displayName = (fn) => (route.full ? fn.name : fn.short);
const sourcePlace = (fn) => fn.file + (fn.file && fn.line ? `:${fn.line}` : "");
const shortPlace = (fn) => sourcePlace(fn).split("/").at(-1);

/** A test of a function. In the query, `file:line` stands for those that begin last at or before that line. */
function functionMatcher(query = "") {
  const tests = query.split(/\s+/).map((word) => {
    const [, file, line] = word.match(/^([^:]+):(\d+)$/) ?? [];
    const matches = matcher(file ?? word);
    if (!file) return (fn) => matches(`${fn.short} ${fn.name} ${fn.file}`);
    const before = run.functions.filter((fn) => fn.line > 0 && fn.line <= line && matches(fn.file));
    const byFile = groupedBy(before, (fn) => fn.file);
    const starts = new Map([...byFile].map(([name, all]) => [name, d3.max(all, (fn) => fn.line)]));
    return (fn) => (fn.members ?? [fn]).some((each) => starts.get(each.file) === each.line);
  });
  return (fn) => tests.every((test) => test(fn));
}

/** The scope, the function's own name and its parameters. Where room is short, the own name is cut last. */
function nameParts(name) {
  let [depth, own, parameters] = [0, 0, name.length];
  for (let i = 0; i < name.length && !name.startsWith("operator", own); i++) {
    if (depth === 0 && name[i] === "(" && parameters === name.length) parameters = i;
    if (depth === 0 && name.startsWith("::", i)) [own, parameters] = [i + 2, name.length];
    depth += "<(".includes(name[i]) - ">)".includes(name[i]);
  }
  return [
    own > 0 && h("span.scope", name.slice(0, own)),
    h("span.own", name.slice(own, parameters)),
    parameters < name.length && h("span.context", name.slice(parameters)),
  ];
}

function functionLink(fn, changes) {
  const tag = fn.members || !run.hasOverloads(fn) ? "a.name" : "a.name.overloaded";
  const attributes = {title: fn.name, "data-differs": !route.full && !fn.members && run.differenceOf(fn)};
  return routeLink(tag, {fn: functionKey(fn), ...changes}, attributes, nameParts(displayName(fn)));
}

function testLink(test, changes) {
  const own = test.case_of ? test.case_of.length + 1 : 0;
  const parts = [own > 0 && h("span.scope", test.name.slice(0, own)), h("span.own", test.name.slice(own))];
  return routeLink(
    "a.test",
    {test: test.directory, view: null, fn: null, ...changes},
    {title: test.name},
    parts,
  );
}

function verdictText(test) {
  if (test.timed_out) return "timed out";
  return test.status === "unknown" ? (test.stopped ? "stopped" : "no verdict") : test.status;
}

const wentWrong = (test) => test.status === "failed" || test.stopped;

function verdict(test) {
  return h(`span.verdict.${wentWrong(test) ? "failed" : test.status}`, verdictText(test));
}

function threadLabel(test, thread) {
  const {name, pid, parent_pid} = test.processes[thread.process];
  const ownName = thread.name && !name.startsWith(thread.name) ? ` “${thread.name}”` : "";
  const parent = test.processes.some((other) => other.pid === parent_pid) ? `, child of ${parent_pid}` : "";
  return `${name} (${pid}${parent}), ${thread.tid === pid ? "main thread" : `thread ${thread.tid}`}${ownName}`;
}
