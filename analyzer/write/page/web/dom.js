// Builds elements. Strings always become text nodes, so nothing that a user named is read as markup.

/** `h("a.name", {href}, child...)`. Attributes are optional. Whatever is null or false is skipped. */
function h(tagAndClasses, ...children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const [tag, ...classes] = tagAndClasses.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (isPresent(child)) element.append(child);
  return element;
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;
const byId = (id) => document.getElementById(id);
const emptyMessage = (...content) => h("p.empty", content);
const button = (label, onclick, style) => h("button", {type: "button", class: style, onclick}, label);
const hint = (...content) => h("span.hint", content);

function card(title, extra, ...content) {
  return h("section.card", h("div.card-head", h("h2", title), extra), content);
}

/** Labelled numbers, from `[label, value, remark, explanation]`. */
function figures(items) {
  const figure = ([label, value, remark, explanation]) =>
    h("div", {title: explanation}, h("dt", label), h("dd", value), remark && h("dd.hint", remark));
  return h("dl.figures", items.filter(isPresent).map(figure));
}

/** A test for whether a text holds every word of the query, in any letter case. */
function matcher(query = "") {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}
