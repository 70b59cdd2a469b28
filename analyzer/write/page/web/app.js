// Shows what the address names, and keeps the header in step.

// Each draws from a ScopeView and, within a test, the test.
const RUN_TABS = {
  overview: ["Overview", runOverview],
  tests: ["Tests", testTable],
  functions: ["Functions", functionTable],
  flame: ["Flame graph", (view, test) => flameGraph(view, fullChartHeight, test)],
};
const TEST_TABS = {
  overview: ["Overview", testOverview],
  functions: RUN_TABS.functions,
  flame: RUN_TABS.flame,
  timeline: ["Timeline", (view, test) => timeline(test, view, fullChartHeight)],
};

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
// A browser may refuse a local file any storage.
function storedTheme(chosen) {
  try {
    if (chosen) localStorage.setItem("xraykit-theme", chosen);
    return localStorage.getItem("xraykit-theme");
  } catch {
    return null;
  }
}

const currentTheme = () =>
  [route.theme, storedTheme()].find((theme) => ["light", "dark"].includes(theme)) ??
  (systemIsDark.matches ? "dark" : "light");
const otherTheme = () => (currentTheme() === "dark" ? "light" : "dark");

function showSettings() {
  Object.assign(document.documentElement.dataset, {
    theme: currentTheme(),
    names: route.full ? "full" : "short",
  });
  fill(byId("theme"), otherTheme() === "dark" ? "Dark theme" : "Light theme");
  byId("fold").checked = !route.unfold;
  byId("group").checked = Boolean(route.group);
  byId("full").checked = Boolean(route.full);
}

function showHeader(test, tabs, tab) {
  document.title = `${test ? `${test.name} · ` : ""}xraykit report`;
  fill(
    byId("scope"),
    !test
      ? h("span.test", "All tests")
      : [
          routeLink("a", {test: null, view: null}, {}, "All tests"),
          h("span.muted", "/"),
          h("span.test", test.name),
          verdict(test),
        ],
  );
  fill(
    byId("tabs"),
    Object.entries(tabs).map(([name, [title]]) =>
      routeLink("a", name === tab ? {} : {view: name}, {"aria-current": name === tab && "page"}, title),
    ),
  );
}

const panelCoversPage = matchMedia("(max-width: 900px)");
let panelOpener = null;

function fitPanel() {
  for (const part of [byId("main"), document.querySelector("header")])
    part.inert = panelCoversPage.matches && !byId("panel").hidden;
}

function showPanel(fn, view) {
  const panel = byId("panel");
  const wasOpen = !panel.hidden;
  const focusIsInView = !document.activeElement.closest("header") || panelCoversPage.matches;
  if (!wasOpen) panelOpener = document.activeElement;
  panel.hidden = !fn;
  fill(panel, fn && functionPanel(fn, view));
  panel.scrollTop = Number(route.panel) || 0;
  fitPanel();
  if (focusIsInView && (wasOpen || fn)) (fn ? panel : panelOpener).focus({preventScroll: true});
}

/** Says what the address names that this report does not have. */
function staleNotice(test, fn, tab) {
  const missing = [
    route.test && !test && `the test “${route.test.split("/").at(-1)}”`,
    ((route.fn && !fn) || (route.bar && !run.functionWithKey(route.bar.split("_")[0]))) && "the function",
    route.view && route.view !== tab && (test || !route.test) && `the view “${route.view}”`,
  ];
  const names = missing.filter(Boolean).join(" or ");
  return (
    names !== "" &&
    h("p.card.stale", {role: "alert"}, `This report does not have ${names} that the address names.`)
  );
}

// The main view is left as it is while only the panel changes.
let shownRoute = null;
const lookOf = (state) =>
  JSON.stringify(Object.entries({...state, fn: null, scroll: null, panel: null}).sort());

function showMain(content) {
  const main = byId("main");
  const focusedId = document.activeElement.id;
  const scroll = Number(route.scroll) || 0;
  fill(main, content);
  byId(focusedId)?.focus({preventScroll: true});
  main.scrollTop = scroll;
  // A chart learns its height only once it has been laid out.
  const drawn = route;
  requestAnimationFrame(() =>
    requestAnimationFrame(() => route === drawn && scroll > 0 && (main.scrollTop = scroll)),
  );
}

// After Back, the link that was followed. Otherwise the view itself, so that the keys scroll it.
function restoreFocus() {
  if (![document.body, byId("main"), byId("panel")].includes(document.activeElement)) return;
  const {place, text} = history.state?.followed ?? {};
  const link = document.links[place]?.textContent === text && document.links[place];
  if (link || document.activeElement === document.body) (link || byId("main")).focus({preventScroll: true});
}

async function show() {
  readRoute();
  const wanted = route;
  byId("main").setAttribute("aria-busy", true);
  showSettings();
  const test = run.tests.find(({directory}) => directory === route.test);
  const scope = await loadScope(test);
  if (route !== wanted) return;
  const view = scope?.view(!route.unfold, Boolean(route.group));
  const tabs = test ? TEST_TABS : RUN_TABS;
  const tab = Object.hasOwn(tabs, route.view) ? route.view : "overview";
  const fn = run.functionWithKey(route.fn);
  const stale = staleNotice(test, fn, tab);
  showHeader(test, tabs, tab);
  if (!shownRoute || lookOf(shownRoute) !== lookOf(route) || stale || document.querySelector(".stale"))
    showMain([stale, view || tab === "overview" ? tabs[tab][1](view, test) : missingDetail(test)]);
  shownRoute = route;
  showPanel(fn, view);
  restoreFocus();
  byId("main").setAttribute("aria-busy", false);
}

function leaveSearch(box) {
  if (box.value === "") return byId("main").focus({preventScroll: true});
  box.value = "";
  box.dispatchEvent(new Event("input"));
}

function pressKey(event) {
  if (event.ctrlKey || event.metaKey) return;
  if (event.target.matches("input[type=search]")) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    return leaveSearch(event.target);
  }
  if (event.key === "Escape" && route.fn) navigate({fn: null});
  const search = event.key === "/" && document.querySelector("input[type=search]");
  if (search) {
    event.preventDefault();
    search.select();
  }
}

function beforeClick({target}) {
  writeRoute();
  const link = target.closest("a[href]");
  if (link)
    history.replaceState({followed: {place: [...document.links].indexOf(link), text: link.textContent}}, "");
}

function scrolled() {
  if (byId("main").getAttribute("aria-busy") === "false")
    remember({scroll: Math.round(byId("main").scrollTop) || null});
  for (const tooltip of document.querySelectorAll(".tooltip")) tooltip.hidden = true;
}

async function start() {
  loadScope(null);
  const [data, failures, found] = await Promise.all([
    unpack("run"),
    unpack("failures"),
    loadScript("folder.js"),
  ]);
  run = new Run(data, failures);
  hasFolder = found;
  byId("fold").addEventListener("change", ({target}) => navigate({unfold: !target.checked && 1}));
  byId("group").addEventListener("change", ({target}) => navigate({group: target.checked && 1}));
  byId("full").addEventListener("change", ({target}) => navigate({full: target.checked && 1}));
  byId("theme").addEventListener("click", () => {
    const theme = otherTheme();
    storedTheme(theme);
    navigate({theme});
  });
  byId("main").addEventListener("scroll", scrolled);
  byId("panel").addEventListener("scroll", ({target}) =>
    remember({panel: Math.round(target.scrollTop) || null}),
  );
  systemIsDark.addEventListener("change", () => {
    writeRoute();
    shownRoute = null;
    show();
  });
  panelCoversPage.addEventListener("change", fitPanel);
  addEventListener("click", beforeClick, true);
  addEventListener("beforeunload", writeRoute);
  addEventListener("hashchange", show);
  addEventListener("keydown", pressKey);
  await show();
}

readRoute();
showSettings();
addEventListener("DOMContentLoaded", () =>
  start().catch((error) => {
    fill(
      byId("main"),
      emptyMessage(
        `This report cannot be shown (${error.message}). The file may be cut short, or the browser too old.`,
      ),
    );
    throw error;
  }),
);
