// Builds the panel's elements. Strings only ever become text nodes, so a name stays a name.

const byId = (id) => document.getElementById(id);

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const heading = (text) => make("h2", {}, text);
const paragraph = (text) => make("p", {}, text);
// Adding 0 turns a negative zero into a plain one.
const whole = (number) => (Math.round(number) + 0).toLocaleString("en");
const percent = (share) => `${whole(100 * share)}%`;
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${whole(seconds / 3600)} h`;
}

/** Each row has a `label` and `cells`, and may have a `note` and something to do `onChoose`. */
function table(titles, rows) {
  const MOST_ROWS = 500;
  const line = ({ label, note, cells = [], onChoose }) => {
    const first = make("td", {}, onChoose ? make("button", {}, ...[label].flat()) : label);
    if (note) first.append(make("small", {}, note));
    return make("tr", { onclick: onChoose }, first, ...cells.map((cell) => make("td", {}, cell)));
  };
  const head = make("tr", {}, ...titles.map((title) => make("th", { scope: "col" }, title)));
  const body = make("tbody", {}, ...rows.slice(0, MOST_ROWS).map(line));
  if (rows.length > MOST_ROWS) body.append(line({ label: `and ${rows.length - MOST_ROWS} more` }));
  return make("table", {}, make("thead", {}, head), body);
}

/** A table under its heading, or nothing if it would be empty. */
const section = (title, titles, rows) => (rows.length ? [heading(title), table(titles, rows)] : []);

function swatch(colour, shape = "square") {
  const element = make("span", { className: `swatch ${shape}` });
  Object.assign(element.style, { background: colour, color: colour });
  return element;
}

/** Shows one of an element's buttons as chosen, or none for -1. */
function press(rows, chosen) {
  rows.querySelectorAll("button").forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
}

function checkbox(id, text, checked, onChange) {
  const onchange = ({ target }) => onChange(target.checked);
  return make("label", {}, make("input", { type: "checkbox", id, checked, onchange }), ` ${text}`);
}

/** The colour at a share of the way along a list of `[red, green, blue]` stops. */
function along(stops, share) {
  const place = Math.max(0, Math.min(1, share)) * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  const [from, to] = [stops[index], stops[index + 1]];
  return from.map((part, channel) => Math.round(part + (to[channel] - part) * (place - index)));
}

const css = (colour) => `rgb(${colour.join(" ")})`;

function rampKey(stops, low, high) {
  const bar = make("div", { className: "ramp" });
  bar.style.background = `linear-gradient(to right, ${stops.map(css).join(", ")})`;
  const ends = make("div", { className: "ends" }, make("span", {}, low), make("span", {}, high));
  return make("div", {}, bar, ends);
}
