// Tables that sort, search and grow on demand, so that 50,000 rows cost no more than a screenful.
//
// A column is `{title, cell(row), key(row), classes, explanation, rising}`. It sorts if it has a key,
// largest first unless `rising`.

const PAGE_ROWS = 100;
const BRIEF_ROWS = 8;

function drawTable(columns, rows, heading = (column) => column.title) {
  const head = (column) =>
    h("th", {class: column.classes, scope: "col", title: column.explanation}, heading(column));
  const content = (column, row) =>
    column.classes?.includes("wide") ? h("div.fit", column.cell(row)) : column.cell(row);
  const cells = (row) => columns.map((column) => h("td", {class: column.classes}, content(column, row)));
  const lines = rows.map((row) => h("tr", cells(row)));
  return h("div.table", h("table", h("thead", h("tr", columns.map(head))), h("tbody", lines)));
}

/** The first rows, and a button for the next. `name` tells it from the other tables of its tab. */
function growingTable(name, columns, rows, firstRows, heading) {
  const element = h("div");
  const steps = () => openParts().filter((part) => part.startsWith(`${name}-`)).length;
  function show() {
    const count = firstRows + steps() * PAGE_ROWS;
    const showMore = () => {
      rememberOpen(`${name}-${steps()}`, true);
      show();
      element.querySelectorAll("tbody tr")[count].querySelector("a")?.focus({preventScroll: true});
    };
    const left = rows.length - count;
    const more = left > 0 && button(`Show more (${formatCount(left)} left)`, showMore, "more");
    return fill(element, drawTable(columns, rows.slice(0, count), heading), more);
  }
  return show();
}

// So that Parse/2 comes before Parse/10.
const compareNames = new Intl.Collator("en", {numeric: true}).compare;

function sortedBy(rows, key, rising = false) {
  const compare = (a, b) => (typeof a === "string" ? compareNames(a, b) : d3.ascending(a, b));
  const keyed = rows.map((row) => [key(row), row]);
  return keyed.sort(([a], [b]) => (rising ? compare(a, b) : compare(b, a))).map(([, row]) => row);
}

/** `sort` is the order at first, as the address spells it. `whenNone()` may say why a search found nothing. */
function searchableTable({noun, columns, rows, matcherOf, sort, whenNone}) {
  const body = h("div");
  const count = h("span.hint", {role: "status"});
  const headingOf = (column) => body.querySelectorAll("th")[columns.indexOf(column)];
  const sortButton = (column) => (column.key ? button(column.title, () => sortBy(column)) : column.title);
  const columnOf = (order) => columns.find(({title, key}) => key && title === order?.replace(/^-/, ""));
  const order = () => (columnOf(route.sort) ? route.sort : sort);

  function sortBy(column) {
    const rising = columnOf(order()) === column ? order().startsWith("-") : column.rising;
    remember({sort: (rising ? "" : "-") + column.title});
    update();
    headingOf(column).firstChild.focus();
  }

  function update() {
    const found = route.q ? rows.filter(matcherOf(route.q)) : rows;
    const [column, rising] = [columnOf(order()), !order().startsWith("-")];
    fill(count, route.q && `${formatCount(found.length)} of `, plural(rows.length, noun));
    if (!found.length)
      return fill(body, emptyMessage(rows.length ? ["Nothing matches.", whenNone?.()] : `No ${noun}s.`));
    fill(body, growingTable("rows", columns, sortedBy(found, column.key, rising), PAGE_ROWS, sortButton));
    headingOf(column).setAttribute("aria-sort", rising ? "ascending" : "descending");
  }

  update();
  return h("section.card", h("div.toolbar", searchBox(`Search ${noun}s`, update), count), body);
}

/** A time beside a bar that shows it against the longest. */
function timeWithShare(time, longest, isEstimate = false) {
  const bar = h("span", {style: `width: ${longest ? (100 * time) / longest : 0}%`});
  return [formatEstimate(time, isEstimate), h("span.share", bar)];
}
