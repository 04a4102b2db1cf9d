#!/usr/bin/env node
// Draws what compare.mjs measured as a small SVG: code size, time and memory against wasm-opt.

import { readFileSync } from "node:fs";

const USAGE = `Usage: node tests/bench/chart.mjs LABEL=FILE... > chart.svg

Each FILE is the output of compare.mjs --json, and gets a row with its LABEL, as in -O2=O2.json.`;

// Middle tones, which show on a light page and on a dark one: an image cannot tell which it is on.
const [TEXT, OURS, THEIRS] = ["#737d88", "#2f81f7", "#8b949e"];
const [LABEL_WIDTH, PANEL_WIDTH, BAR_WIDTH, BAR_HEIGHT, ROW_HEIGHT, FIRST_ROW] = [150, 220, 125, 16, 24, 28];

const asChange = (ratio) => `${Math.abs(100 * (1 - ratio)).toFixed(0)}% ${ratio <= 1 ? "less" : "more"}`;
const asSpeed = (ratio) => `${(1 / ratio).toFixed(ratio < 0.1 ? 0 : 1)}\u00d7 as fast`;
const PANELS = [
  { title: "Code size", key: "code", describe: asChange },
  { title: "Time", key: "seconds", describe: asSpeed },
  { title: "Peak memory", key: "kilobytes", describe: asChange },
];

function meanRatio(modules, key) {
  const ratios = modules.map(({ ours, theirs }) => ours[key] / theirs[key]).filter((r) => r > 0 && r < Infinity);
  if (ratios.length === 0) throw new Error(`no measurements of ${key}`);
  return Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
}

function readRow(argument) {
  const [, label, path] = argument.match(/^(.+)=([^=]+)$/) ?? [];
  if (!path) throw new Error(`'${argument}' is not LABEL=FILE`);
  const modules = JSON.parse(readFileSync(path, "utf8"));
  return { label: `wasm-opt-c ${label}`, count: modules.length, ratios: PANELS.map(({ key }) => meanRatio(modules, key)) };
}

const escape = (text) => text.replace(/[<&"]/g, (character) => `&#${character.charCodeAt(0)};`);
const text = (x, y, words, more = "") => `<text x="${x}" y="${y}"${more}>${escape(words)}</text>`;
const topOf = (row) => FIRST_ROW + row * ROW_HEIGHT;

function drawPanel({ title, describe }, index, rows) {
  const x = LABEL_WIDTH + index * PANEL_WIDTH;
  const ratios = rows.map((row) => row.ratios[index]);
  const widthOf = (ratio) => Math.max(2, Math.round((BAR_WIDTH * ratio) / Math.max(1, ...ratios)));
  const bar = (row, ratio, fill) =>
    `<rect x="${x}" y="${topOf(row)}" width="${widthOf(ratio)}" height="${BAR_HEIGHT}" rx="2" fill="${fill}"/>`;
  return [
    text(x, 16, title, ' font-weight="600"'),
    bar(0, 1, THEIRS),
    ...ratios.flatMap((ratio, i) => [
      bar(i + 1, ratio, OURS),
      text(x + widthOf(ratio) + 6, topOf(i + 1) + 13, describe(ratio), ` font-weight="600" fill="${OURS}"`),
    ]),
  ];
}

function draw(rows) {
  const [width, height] = [LABEL_WIDTH + PANELS.length * PANEL_WIDTH - 40, topOf(rows.length + 1) + 22];
  const summary = rows.map(({ label, ratios }) =>
    `${label}: ${PANELS.map(({ title, describe }, i) => `${title.toLowerCase()} ${describe(ratios[i])}`).join(", ")}.`);
  const counts = [...new Set(rows.map(({ count }) => count))].join(" or ");
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`,
    `     role="img" font-family="system-ui, sans-serif" font-size="13" fill="${TEXT}">`,
    `<title>${escape(summary.join(" "))}</title>`,
    ...["wasm-opt", ...rows.map(({ label }) => label)].map((label, row) => text(0, topOf(row) + 13, label)),
    ...PANELS.flatMap((panel, index) => drawPanel(panel, index, rows)),
    text(LABEL_WIDTH, height - 6, `Shorter is better. Geometric means over ${counts} modules, with the same flags for both.`, ' font-size="12"'),
    "</svg>",
  ].join("\n");
}

try {
  if (process.argv.length < 3) throw new Error("no measurements");
  console.log(draw(process.argv.slice(2).map(readRow)));
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(1);
}
