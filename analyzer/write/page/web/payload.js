// Receives what payload.cpp packed: from scripts in this page, or from one in a test's folder.

const delivered = new Map();

function deliver(key, base64) {
  delivered.set(key, base64);
}

async function unpack(key) {
  const text = atob(delivered.get(key));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return addUpSteps(
    await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json(),
  );
}

/** Turns each column "name+", which holds the steps between its numbers, into "name". */
function addUpSteps(data) {
  for (const [name, value] of Object.entries(data)) {
    if (value?.constructor === Object) addUpSteps(value);
    if (!name.endsWith("+")) continue;
    data[name.slice(0, -1)] = runningSums(value);
    delete data[name];
  }
  return data;
}

const loadScript = (src) =>
  new Promise((done) =>
    document.head.append(h("script", {src, onload: () => done(true), onerror: () => done(false)})),
  );

/** Whether the report's other files lie beside this page. People often pass on the page alone. */
let hasFolder = false;

/** Null if the test's data is neither in the page nor beside it. */
async function unpackTest(directory) {
  if (!delivered.has(directory) && hasFolder) await loadScript(`${directory}/page.js`);
  return delivered.has(directory) ? unpack(directory) : null;
}

/** One object for each row of a table that is stored by column. */
function rowsOf(columns) {
  const names = Object.keys(columns);
  return columns[names[0]].map((_, index) => {
    const row = {};
    for (const name of names) row[name] = columns[name][index];
    return row;
  });
}
