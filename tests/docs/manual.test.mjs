// Holds the manual to the tree and to the program: its links, its paths, its passes and its dumps.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { test } from "node:test";

const root = join(import.meta.dirname, "../..");
const program = resolve(process.env.WASM_OPT_C ?? join(root, "build/wasm-opt-c"));
process.chdir(root);

const pages = ["README.md", ...globSync("docs/**/*.md")];

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");

/** @param {string} page */
const prose = (page) => read(page).replace(/^```.*?^```/gms, "");

/** @param {string} text @param {RegExp} pattern @returns {string[]} the first group of each match */
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** @param {string} page @returns {string[]} the anchors that GitHub gives its headings */
const anchors = (page) =>
  captures(prose(page), /^#+ (.*)/gm).map((title) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));

/** @param {string} page @returns {{link: string, file: string, anchor?: string}[]} its relative links */
function links(page) {
  return captures(prose(page), /\]\((?!\w+:)([^)\s]+)\)/g).map((link) => {
    const [path, anchor] = link.split("#");
    return { link, file: path === "" ? page : join(dirname(page), path), anchor };
  });
}

test("every link leads to a file, and to a heading in it", () => {
  const broken = pages.flatMap((page) =>
    links(page)
      .filter(({ file, anchor }) => !existsSync(file) || (anchor !== undefined && !anchors(file).includes(anchor)))
      .map(({ link }) => `${page}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test("the index links every page", () => {
  const linked = new Set(links("docs/README.md").map(({ file }) => file));
  assert.deepEqual(pages.filter((page) => !linked.has(page) && !page.endsWith("README.md")), []);
});

test("every path that the manual names exists", () => {
  const missing = pages.flatMap((page) => {
    const text = read(page).replace(/^```wat.*?^```/gms, ""); // Source locations name the user's files.
    const paths = captures(text, /(?<![\w/.-])((?:src|tests|docs|\.ci)\/[\w/.*-]*[\w*])/g);
    return paths.filter((path) => globSync(path).length === 0).map((path) => `${page}: ${path}`);
  });
  assert.deepEqual(missing, []);
});

test("every page that the code names exists", () => {
  const missing = globSync("{src,include,tests}/**/*.{c,h,mjs,txt}").flatMap((file) =>
    captures(read(file), /\b(docs\/[\w/-]+\.md)/g)
      .filter((page) => !existsSync(page))
      .map((page) => `${file}: ${page}`),
  );
  assert.deepEqual(missing, []);
});

test("each pass is on the page of its folder", () => {
  const listed = new Set(captures(read("docs/reference/compatibility.md"), /^\| `--([\w-]+)` \| own pass/gm));
  const passes = globSync("src/passes/*/**/*.c").flatMap((file) =>
    captures(read(file), /^const Pass \w+ = \{\s*\.name = "([\w-]+)"/gm)
      .filter((name) => listed.has(name))
      .map((name) => ({ name, page: `docs/reference/passes/${file.split("/")[2]}.md` })),
  );
  assert.ok(passes.length > 50);
  assert.deepEqual(passes.filter(({ name, page }) => !captures(read(page), /`--([\w-]+)/g).includes(name)), []);
});

test("the walkthrough shows what the program prints and writes", () => {
  const page = read("docs/internals/walkthrough.md");
  const [input] = captures(page, /^```wat\n(.*?)^```/gms);
  const run = (/** @type {string[]} */ ...words) => spawnSync(program, [...words, "-o", "-"], { input });
  const optimized = run("-O2", "--dump-after", "all", "--dump-function", "0");

  const dumps = captures(page, /^```\n(;; after .*?)^```/gms);
  assert.equal(dumps.length, 3);
  for (const dump of dumps) assert.ok(optimized.stderr.includes(dump), `${dump}is not in\n${optimized.stderr}`);

  const [before, after] = captures(page, /^```\n([\da-f]{2} .*?)^```/gms).map((listing) =>
    captures(listing, /^((?:[\da-f]{2} )+)/gm).join("").replaceAll(" ", ""),
  );
  assert.match(run().stdout.toString("hex"), new RegExp(before));
  assert.match(optimized.stdout.toString("hex"), new RegExp(after));
});
