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
const currentTheme = () =>
  ["light", "dark"].includes(route.theme) ? route.theme : systemIsDark.matches ? "dark" : "light";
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
          h("a", {href: hrefWith({test: null, view: null})}, "All tests"),
          h("span.muted", "/"),
          h("span.test", test.name),
          verdict(test),
        ],
  );
  fill(
    byId("tabs"),
    Object.entries(tabs).map(([name, [title]]) =>
      h("a", {href: hrefWith({view: name}), "aria-current": name === tab && "page"}, title),
    ),
  );
}

// The main view stays as it is, with its zoom and scroll, while only the panel changes.
let shownMain = null;
let panelOpener = null;

function showPanel(view) {
  const panel = byId("panel");
  const wasOpen = !panel.hidden;
  const focusIsInView = !document.activeElement.closest("header");
  panel.hidden = !/^\d+$/.test(route.fn) || !run.functions[route.fn];
  if (!wasOpen) panelOpener = document.activeElement;
  fill(panel, !panel.hidden && functionPanel(route.fn, view));
  panel.scrollTop = 0;
  if (focusIsInView && (wasOpen || !panel.hidden))
    (panel.hidden ? panelOpener : panel).focus({preventScroll: true});
}

async function show() {
  readRoute();
  const shownRoute = route;
  const main = byId("main");
  main.setAttribute("aria-busy", true);
  showSettings();
  const test = run.tests.find(({directory}) => directory === route.test);
  const scope = await loadScope(test);
  if (route !== shownRoute) return;

  const view = scope?.view(!route.unfold, Boolean(route.group));
  const tabs = test ? TEST_TABS : RUN_TABS;
  const tab = Object.hasOwn(tabs, route.view) ? route.view : "overview";
  const place = `${test?.directory} ${tab}`;
  const look = hrefWith({fn: null}) + currentTheme();
  showHeader(test, tabs, tab);
  if (shownMain?.look !== look) {
    fill(main, view || tab === "overview" ? tabs[tab][1](view, test) : missingDetail(test));
    if (shownMain?.place !== place) main.scrollTop = 0;
    if (document.activeElement === document.body && shownMain) main.focus();
    shownMain = {place, look};
  }
  showPanel(view);
  main.setAttribute("aria-busy", false);
}

function pressKey(event) {
  if (event.target.matches("input[type=search]") || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && route.fn) navigate({fn: null});
  const search = event.key === "/" && document.querySelector("input[type=search]");
  if (search) {
    event.preventDefault();
    search.select();
  }
}

async function start() {
  loadScope(null);
  run = new Run(await unpack("run"));
  byId("fold").addEventListener("change", ({target}) => navigate({unfold: !target.checked && 1}));
  byId("group").addEventListener("change", ({target}) => navigate({group: target.checked && 1}));
  byId("full").addEventListener("change", ({target}) => navigate({full: target.checked && 1}));
  byId("theme").addEventListener("click", () => navigate({theme: otherTheme()}));
  systemIsDark.addEventListener("change", show);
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
