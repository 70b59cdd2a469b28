// Tables that sort, search and grow on demand, so that 50,000 rows cost no more than a screenful.
//
// A column is `{title, cell(row), key(row), classes, explanation, rising}`. It sorts if it has a key,
// largest first unless `rising`.

const PAGE_ROWS = 100;

function drawTable(columns, rows, heading = (column) => column.title) {
  const cell = (tag, column, attributes, content) => h(tag, {class: column.classes, ...attributes}, content);
  return h("div.table", null, h("table", null,
    h("thead", null, h("tr", null, columns.map((column) =>
      cell("th", column, {scope: "col", title: column.explanation}, heading(column))))),
    h("tbody", null, rows.map((row) => h("tr", null, columns.map((column) => cell("td", column, null, column.cell(row))))))));
}

/** The first rows, and a button for the next. */
function growingTable(columns, rows, firstRows, heading) {
  const element = h("div");
  const show = (count) => fill(element, drawTable(columns, rows.slice(0, count), heading),
    count < rows.length && h("button.more", {type: "button", onclick: () => {
      show(count + PAGE_ROWS);
      element.querySelectorAll("tbody tr")[count].querySelector("a")?.focus({preventScroll: true});
    }}, `Show more (${formatCount(rows.length - count)} left)`));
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
  const sortButton = (column) => !column.key ? column.title : h("button", {type: "button", onclick: () => {
    state.rising = state.sortBy === column.title ? !state.rising : Boolean(column.rising);
    state.sortBy = column.title;
    update();
    headingOf(column).firstChild.focus();
  }}, column.title);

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
  return h("section.card", null, h("div.toolbar", null, search, count), body);
}

/** A text beside a bar that shows `part` against `whole`. */
function withShare(text, part, whole) {
  return [text, h("span.share", null, h("span", {style: `width: ${whole ? (100 * part) / whole : 0}%`}))];
}
