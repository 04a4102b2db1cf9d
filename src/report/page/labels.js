// Shortens a label so that it still differs from those of its neighbours.

const CHARACTER_WIDTH = 7.5; // In pixels, of the wider kind.
const LEAST_ROOM = 12; // In fewer characters, two pieces say less than one.

const wholeName = (node) => node.name ?? node.label;

function commonPrefixLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

// The text to show where `width` pixels of it will be seen. If a neighbour's would look the same,
// the end of the label gives way to the part of the name that tells it from the most alike.
function distinctLabel(node, width) {
  const room = Math.floor(width / CHARACTER_WIDTH);
  if (room < LEAST_ROOM) return node.label;
  const name = wholeName(node);
  const fits = node.label.length <= room;
  const start = node.label.slice(0, room - 1);
  const looksAlike = ({ label, children }) =>
    !children === !node.children && (fits ? label === node.label : label.startsWith(start));
  const rivals = node.parent.shown.filter((other) => looksAlike(other) && wholeName(other) !== name);
  if (rivals.length === 0) return node.label;
  const fork = rivals.reduce((most, other) => Math.max(most, commonPrefixLength(name, wholeName(other))), 0);
  if (fits && fork === name.length) return node.label;
  const head = node.label.slice(0, room * 0.4);
  const [lead] = name.slice(Math.max(0, fork - room / 4), fork).match(/[\w$]*$/);
  return `${head}${head === node.label ? " " : ""}\u2026${lead}${name.slice(fork)}`;
}
