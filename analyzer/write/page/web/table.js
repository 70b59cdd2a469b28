// Tables that sort, search and grow on demand, so that 50,000 rows cost no more than a screenful.
//
// A column is `{title, cell(row), key(row), classes, explanation, rising}`. It sorts if it has a key,
// largest first unless `rising`.

const PAGE_ROWS = 100;
const BRIEF_ROWS = 8;

function drawTable(columns, rows, heading = (column) => column.title) {
  const head = (column) =>
    h("th", {class: column.classes, scope: "col", title: column.explanation}, heading(column));
  const cells = (row) => columns.map((column) => h("td", {class: column.classes}, column.cell(row)));
  const lines = rows.map((row) => h("tr", cells(row)));
  return h("div.table", h("table", h("thead", h("tr", columns.map(head))), h("tbody", lines)));
}

/** The first rows, and a button for the next. */
function growingTable(columns, rows, firstRows, heading) {
  const element = h("div");
  function show(count) {
    const showMore = () => {
      show(count + PAGE_ROWS);
      element.querySelectorAll("tbody tr")[count].querySelector("a")?.focus({preventScroll: true});
    };
    const left = rows.length - count;
    const more = left > 0 && button(`Show more (${formatCount(left)} left)`, showMore, "more");
    return fill(element, drawTable(columns, rows.slice(0, count), heading), more);
  }
  return show(firstRows);
}

function sortedBy(rows, key, rising = false) {
  const keyed = rows.map((row) => [key(row), row]);
  return keyed.sort(([a], [b]) => (rising ? d3.ascending(a, b) : d3.descending(a, b))).map(([, row]) => row);
}

/** `state` is `{query, sortBy, rising}`. The caller keeps it, so that it outlives the table. */
function searchableTable({noun, columns, rows, textOf, state}) {
  const body = h("div");
  const count = h("span.hint", {role: "status"});
  const headingOf = (column) => body.querySelectorAll("th")[columns.indexOf(column)];
  const sortButton = (column) => (column.key ? button(column.title, () => sortBy(column)) : column.title);

  function sortBy(column) {
    state.rising = state.sortBy === column.title ? !state.rising : Boolean(column.rising);
    state.sortBy = column.title;
    update();
    headingOf(column).firstChild.focus();
  }

  function update() {
    const matches = matcher(state.query);
    const found = state.query ? rows.filter((row) => matches(textOf(row))) : rows;
    const column = columns.find(({title}) => title === state.sortBy);
    fill(count, state.query && `${formatCount(found.length)} of `, plural(rows.length, noun));
    if (!found.length) return fill(body, emptyMessage(rows.length ? "Nothing matches." : `No ${noun}s.`));
    fill(body, growingTable(columns, sortedBy(found, column.key, state.rising), PAGE_ROWS, sortButton));
    headingOf(column).setAttribute("aria-sort", state.rising ? "ascending" : "descending");
  }

  update();
  const search = searchBox(`Search ${noun}s`, state.query, (query) => {
    state.query = query;
    update();
  });
  return h("section.card", h("div.toolbar", search, count), body);
}

/** A time beside a bar that shows it against the longest. */
function timeWithShare(time, longest, isEstimate = false) {
  const bar = h("span", {style: `width: ${longest ? (100 * time) / longest : 0}%`});
  return [formatEstimate(time, isEstimate), h("span.share", bar)];
}
