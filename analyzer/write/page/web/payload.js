// Receives what payload.cpp packed: from scripts in this page, or from one in a test's folder.

const delivered = new Map();

function deliver(key, base64) {
  delivered.set(key, base64);
}

async function unpack(key) {
  const text = atob(delivered.get(key));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Null if the test's data is neither in the page nor beside it. */
async function unpackTest(directory) {
  if (!delivered.has(directory)) {
    await new Promise((done) =>
      document.head.append(h("script", {src: `${directory}/page.js`, onload: done, onerror: done})),
    );
  }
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
