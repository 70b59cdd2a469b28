// All that is on show lives in the address, so it can be shared, and survives Reload and Back.
//
//   test   a test's directory; absent for the whole run      view   the tab
//   fn     the key of the function in the panel              theme  "light" or "dark"
//   unfold, group, full, up, recursion, waits                the switches
//
// These belong to one tab of one test, and are dropped on leaving it:
//
//   q      the search          sort   a column, after "-" if it falls     scroll  of the tab, in pixels
//   zoom   a range of a chart  bar    the selected one                    top     of the chart, in pixels
//   open   the disclosures that are open, the lanes that are shut, and the tables that have grown
//
// The panel has its own: `panel`, its scroll position, and the parts of `open` that begin with PANEL_PART.
const PANEL_PART = "fn.";
const KEYS_OF_A_PLACE = ["q", "sort", "scroll", "zoom", "bar", "top", "open"];

let route = {};
let pendingWrite = null;

function readRoute() {
  clearTimeout(pendingWrite);
  route = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The present address with `changes`; null or false removes a key. */
function hrefWith(changes) {
  const next = {...route};
  const moves = (...keys) => keys.some((key) => key in changes && (changes[key] ?? undefined) !== route[key]);
  if (moves("fn", "test")) {
    next.panel = null;
    next.open =
      openParts()
        .filter((part) => !part.startsWith(PANEL_PART))
        .join(" ") || null;
  }
  if (moves("test", "view")) for (const key of KEYS_OF_A_PLACE) delete next[key];
  const entries = Object.entries({...next, ...changes}).filter(([, value]) => isPresent(value));
  return `#${new URLSearchParams(entries)}`;
}

const changesOfLink = new WeakMap();

function routeLink(tag, changes, attributes, ...content) {
  const link = h(tag, {href: hrefWith(changes), ...attributes}, content);
  changesOfLink.set(link, changes);
  return link;
}

function writeRoute() {
  clearTimeout(pendingWrite);
  if (hrefWith({}) === (location.hash || "#")) return;
  history.replaceState(history.state, "", hrefWith({}));
  for (const link of document.links)
    if (changesOfLink.has(link)) link.href = hrefWith(changesOfLink.get(link));
}

/** For what is already on show. It makes no step in the history. */
function remember(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (isPresent(value) && value !== "") route[key] = String(value);
    else delete route[key];
  }
  // Browsers refuse a page that rewrites its address many times a second.
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(writeRoute, 100);
}

function navigate(changes) {
  writeRoute();
  location.hash = hrefWith(changes);
}

const openParts = () => route.open?.split(" ") ?? [];
const isOpen = (name) => openParts().includes(name);

function rememberOpen(name, open) {
  remember({open: [...openParts().filter((part) => part !== name), ...(open ? [name] : [])].join(" ")});
}

/** A disclosure whose content is built when it is first opened. `name` tells it from the others of its tab. */
function lazyDetails(name, title, content) {
  const details = h("details", h("summary", title));
  const build = () =>
    details.children.length === 1 && details.append(...fill(h("div"), content()).childNodes);
  if ((details.open = isOpen(name))) build();
  details.addEventListener("toggle", () => {
    build();
    if (details.isConnected && details.open !== isOpen(name)) rememberOpen(name, details.open);
  });
  return details;
}

function searchBox(label, onChange) {
  const oninput = ({target}) => {
    remember({q: target.value});
    onChange();
  };
  return h("input", {type: "search", placeholder: label, "aria-label": label, value: route.q, oninput});
}
