// How a function and a test appear wherever they are mentioned.

const displayName = (fn) => (route.full ? fn.name : fn.short);
const sourcePlace = (fn) => fn.file + (fn.file && fn.line ? `:${fn.line}` : "");
const shortPlace = (fn) => sourcePlace(fn).split("/").at(-1);
const searchText = (fn) => `${displayName(fn)} ${fn.file}`;

/** The name, with its parameters toned down. */
function nameParts(fn) {
  const name = displayName(fn);
  const parameters = fn.kind === "code" || fn.kind === "library" ? name.search(/\([^()]*\)$/) : -1;
  return parameters > 0 ? [name.slice(0, parameters), h("span.context", name.slice(parameters))] : name;
}

function functionLink(fn, changes) {
  return h("a.name", {href: hrefWith({fn: fn.id, ...changes}), title: fn.name}, nameParts(fn));
}

function testLink(test, changes) {
  return h(
    "a.test",
    {href: hrefWith({test: test.directory, view: null, fn: null, ...changes}), title: test.name},
    test.name,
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
  const {name, pid} = test.processes[thread.process];
  const ownName = thread.name && !name.startsWith(thread.name) ? ` “${thread.name}”` : "";
  return `${name} (${pid}), ${thread.tid === pid ? "main thread" : `thread ${thread.tid}`}${ownName}`;
}
