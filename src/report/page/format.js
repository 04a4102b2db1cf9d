// Figures as text, and text as elements. Nothing on the page is ever parsed as HTML.

const WHOLE = new Intl.NumberFormat("en-US");
const formatCount = (count) => WHOLE.format(count);
const signOf = (value) => ["\u2212", "", "+"][Math.sign(value) + 1];
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

function formatSize(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  const [value, unit] = bytes < 999500 ? [bytes / 1e3, "kB"] : [bytes / 1e6, "MB"];
  return `${value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0)} ${unit}`;
}

// These take anything with the sizes `before` and `after`.
const difference = ({ before, after }) => after - before;
const growth = (sizes) => difference(sizes) && difference(sizes) / sizes.before;
const trend = (sizes) => ["smaller", "", "larger"][Math.sign(difference(sizes)) + 1];
const formatDifference = (sizes, format) => signOf(difference(sizes)) + format(Math.abs(difference(sizes)));

function formatGrowth(sizes) {
  if (difference(sizes) === 0) return "0%";
  if (sizes.before === 0) return "new";
  if (sizes.after === 0) return "removed";
  if (growth(sizes) >= 1) return `\u00d7${(sizes.after / sizes.before).toFixed(growth(sizes) < 9 ? 1 : 0)}`;
  const percent = Math.abs(growth(sizes) * 100);
  return percent < 0.05 ? "<0.1%" : `${signOf(growth(sizes))}${percent.toFixed(1)}%`;
}

const formatChange = (sizes) => `${formatDifference(sizes, formatSize)} (${formatGrowth(sizes)})`;

// "3 functions", after the number that there were if that differs.
const formatFunctions = ({ before, after }) =>
  `${before === after ? "" : `${formatCount(before)} \u2192 `}${plural(after, "function")}`;

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
