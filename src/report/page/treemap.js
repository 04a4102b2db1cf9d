// A nested treemap on a canvas, so that its cost follows what is large enough to see.

const HEADING_HEIGHT = 19;
const GROUP_PADDING = 3;
const LEAST_TILE_AREA = 24; // In pixels. Smaller nodes share one tile.
const HUES = [250, 160, 70, 320, 200, 30, 120, 285];
const [SMALLER_HUE, LARGER_HUE] = [175, 50];
const REASONS_FOR_NO_TILES = {
  before: "All of this is new.",
  after: "All of this was removed.",
  saved: "No size has changed here.",
};

// Fills a box with rows of nearly square tiles: Bruls, Huizing and van Wijk, "Squarified Treemaps".
// `items` have an `area`, the largest first.
function squarify(items, { x, y, width, height }) {
  const tiles = [];
  for (let start = 0, end; start < items.length; start = end) {
    const side = Math.min(width, height);
    const worstShape = (sum, least) =>
      Math.max((side * side * items[start].area) / (sum * sum), (sum * sum) / (side * side * least));
    let sum = items[start].area;
    for (end = start + 1; end < items.length; sum += items[end++].area) {
      if (worstShape(sum + items[end].area, items[end].area) > worstShape(sum, items[end - 1].area)) break;
    }
    const thickness = sum / side;
    const isColumn = width >= height;
    let offset = 0;
    for (const { node, area } of items.slice(start, end)) {
      const length = area / thickness;
      tiles.push(isColumn
        ? { node, x, y: y + offset, width: thickness, height: length }
        : { node, x: x + offset, y, width: length, height: thickness });
      offset += length;
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return tiles;
}

function gatherSmall(nodes, parent) {
  const sizes = { before: sumOf(nodes, (node) => node.before), after: sumOf(nodes, (node) => node.after) };
  return { label: `${formatCount(nodes.length)} more`, parent, ...sizes };
}

// The tiles of a group's children. They share the box among themselves, since the savings of some
// and the growth of others come to more than the group's.
function layOut(group, measure, box) {
  const present = group.shown.filter((node) => weightOf(node, measure) > 0);
  const scale = (box.width * box.height) / sumOf(present, (node) => weightOf(node, measure));
  const all = present.map((node) => ({ node, area: weightOf(node, measure) * scale }));
  const items = all.filter(({ area }) => area >= LEAST_TILE_AREA);
  const small = all.filter(({ area }) => area < LEAST_TILE_AREA);
  if (small.length > 0) {
    const node = small.length > 1 ? gatherSmall(small.map(({ node }) => node), group) : small[0].node;
    items.push({ node, area: sumOf(small, ({ area }) => area) });
  }
  return squarify(items.sort((a, b) => b.area - a.area), box);
}

class Treemap {
  tiles = []; // Each group before what it holds.

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
  }

  // `level` counts up from the palest tile of a light page, or the darkest of a dark one.
  shade(level, chroma, hue) {
    return `oklch(${this.lightness + this.step * level} ${chroma} ${hue})`;
  }

  changeColour(change) {
    const strength = Math.sqrt(Math.min(1, Math.abs(change)));
    return this.shade(0.5 + 4.5 * strength, 0.12 * strength, change < 0 ? SMALLER_HUE : LARGER_HUE);
  }

  write(text, x, y, width, font, colour) {
    Object.assign(this.pen, { font, fillStyle: colour });
    let shown = cut(text, Math.floor(width / 4));
    for (let length = shown.length, used; (used = this.pen.measureText(shown).width) > width; ) {
      length = Math.min(length - 1, Math.floor((length * width) / used));
      if (length < 2) return 0;
      shown = cut(text, length);
    }
    this.pen.fillText(shown, x, y);
    return this.pen.measureText(shown).width;
  }

  label({ node, x, y, width, height }, isOpen) {
    if (width < 34 || height < 17) return;
    const size = this.measure === "saved" ? formatDifference(node, formatSize) : formatSize(node[this.measure]);
    const weight = node.children ? 600 : 400;
    const room = width - 9;
    const used = this.write(distinctLabel(node, room), x + 5, y + 14, room, `${weight} 12px ${this.font}`, this.ink);
    const [left, top] = isOpen ? [used + 12, 14] : [5, 28];
    if (top + 4 < height && width - left > 6.5 * size.length) {
      this.write(size, x + left, y + top, width - left, `11px ${this.font}`, `color-mix(in srgb, ${this.ink} 75%, transparent)`);
    }
  }

  // Among savings, growth always has its own colour.
  fillOf(node, isOpen, depth, hue) {
    if (this.colouring === "change" || (this.measure === "saved" && difference(node) > 0)) {
      return isOpen ? this.shade(depth % 2 ? 0.2 : -0.6, 0.005, 250) : this.changeColour(growth(node));
    }
    return isOpen ? this.shade(depth % 2 ? 0.7 : -0.2, 0.03, hue) : this.shade(3, 0.07, hue);
  }

  // Groups take their own hues down to where the map first divides in earnest.
  paintChildren(group, box, depth, inherited) {
    for (const tile of layOut(group, this.measure, box)) {
      const { node, x, y, width, height } = tile;
      const isOpen = node.children && Math.min(width, height) > 3.5 * HEADING_HEIGHT;
      const hasOwnHue = !inherited.isFixed && (isOpen || !group.parent || (depth === 0 && node.children));
      const hue = hasOwnHue ? this.hues[this.hueCount++ % this.hues.length] : inherited.hue;
      this.pen.fillStyle = this.fillOf(node, isOpen, depth, hue);
      const [left, top] = [Math.round(x), Math.round(y)];
      this.pen.fillRect(left, top, Math.round(x + width) - left - 1, Math.round(y + height) - top - 1);
      this.tiles.push(tile);
      this.label(tile, isOpen);
      if (isOpen) {
        const inside = {
          x: x + GROUP_PADDING,
          y: y + HEADING_HEIGHT,
          width: width - 2 * GROUP_PADDING,
          height: height - HEADING_HEIGHT - GROUP_PADDING,
        };
        const isMinor = width * height < 0.6 * this.area;
        this.paintChildren(node, inside, depth + 1, { hue, isFixed: inherited.isFixed || isMinor });
      }
    }
  }

  draw(group, measure, colouring) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const style = getComputedStyle(this.canvas);
    Object.assign(this, { measure, colouring, area: width * height, tiles: [], hueCount: group.parent ? 1 : 0 });
    Object.assign(this, { font: style.fontFamily, ink: style.color });
    this.hues = HUES.filter((hue) => measure !== "saved" || Math.abs(hue - LARGER_HUE) > 30);
    this.lightness = Number(style.getPropertyValue("--tile-lightness"));
    this.step = Number(style.getPropertyValue("--tile-step"));
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.paintChildren(group, { x: 0, y: 0, width, height }, 0, { hue: HUES[0] });
    if (this.tiles.length > 0) return;
    const reason = group.shown.length === 0 ? "Nothing here matches." : REASONS_FOR_NO_TILES[measure];
    this.write(reason, 12, 24, width, `13px ${this.font}`, this.ink);
  }

  // The innermost node under a pointer event.
  nodeAt({ offsetX, offsetY }) {
    return this.tiles.findLast(({ x, y, width, height }) =>
      offsetX >= x && offsetX < x + width && offsetY >= y && offsetY < y + height)?.node;
  }
}
