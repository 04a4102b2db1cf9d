// The box with a node's whole name and exact sizes. Whatever the user does next takes it away.

const tip = byId("tip");

function hideTip() {
  tip.hidden = true;
}

function tipNotes({ row, name, functions }) {
  if (!row) return functions?.before || functions?.after ? [formatFunctions(functions)] : [];
  const indices = ["input", "output"]
    .filter((side) => `${side}_index` in row)
    .map((side) => `${row[`${side}_index`]} in the ${side}`);
  const symbol = visible(cut(row.name ?? name, 300));
  return [`Function ${indices.join(", ")}`, ...(symbol === cut(name, 300) ? [] : [symbol])];
}

// It goes under the box that is given, or else over it.
function showTip(node, { left, top, bottom }) {
  tip.hidden = false;
  tip.replaceChildren(
    element("b", {}, cut(node.name ?? labelsTo(node).join(" \u203a "), 1000)),
    `${formatCount(node.before)} \u2192 ${plural(node.after, "byte")}, `,
    element("span", { className: trend(node) }, formatGrowth(node)),
    ...tipNotes(node).map((note) => element("small", {}, note)),
  );
  tip.style.left = "0"; // So that it is measured with all the room.
  tip.style.left = `${Math.max(4, Math.min(left + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${bottom + tip.offsetHeight < innerHeight ? bottom : Math.max(0, top - tip.offsetHeight)}px`;
}

const boxAround = ({ clientX, clientY }) => ({ left: clientX, top: clientY - 12, bottom: clientY + 16 });

// Only a mouse hovers: a finger never leaves, so its tip would stay.
function tipOnHover(target, nodeAt) {
  const onMouse = (act) => (event) => event.pointerType === "mouse" && act(event);
  target.onpointermove = onMouse((event) => (nodeAt(event) ? showTip(nodeAt(event), boxAround(event)) : hideTip()));
  target.onpointerleave = onMouse(hideTip);
}

for (const type of ["pointerdown", "wheel", "keydown", "focusout", "resize"]) {
  addEventListener(type, hideTip, { capture: true, passive: true });
}
