// The page in Chromium, which must be on the PATH: node tests/report/page.test.mjs

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { HEADER, append, customSection, emptyFolder } from "../cli/harness.mjs";
import { HOSTILE_NAMES, moduleNaming, reportOn } from "./fixtures.mjs";

const FLAGS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync", "--window-size=1400,900", "--dump-dom",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

// What a visit can do. This runs in the page.
function visitor() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent);
  const fire = (selector, event) => all(selector)[0].dispatchEvent(event);
  const box = all("canvas")[0].getBoundingClientRect();
  return {
    texts,
    column: (table) => texts(`#${table} .body [role=cell]:first-child`),
    press: (selector, text) => all(selector).find((node) => node.textContent === text).click(),
    point: (type, x, y) => fire("canvas", new MouseEvent(type, { clientX: box.x + x, clientY: box.y + y })),
    type: (value) => Object.assign(all("#filter")[0], { value }).dispatchEvent(new Event("input")),
    escape: () => dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" })),
    scrollToEnd: () => Object.assign(all("#functions .body")[0], { scrollTop: 1e9 }).dispatchEvent(new Event("scroll")),
  };
}

// Returns what `visit` returns when it runs in the page. Any error there fails the test.
function inBrowser(module, visit) {
  const folder = emptyFolder();
  const page = reportOn(module, "html", "-O1").text
    .replace("<head>", "<head><script>errors = []; onerror = (message) => errors.push(message);</script>")
    .replace(/<\/body>\s*<\/html>\s*$/, () => `<script type="module">
      let result;
      try { result = (${visit})((${visitor})()); } catch (error) { errors.push(error.stack); }
      document.body.textContent = "result:" + encodeURIComponent(JSON.stringify({ result, errors })) + ";";
    </script>`);
  writeFileSync(join(folder, "page.html"), page, "latin1");
  const args = [...FLAGS, `--user-data-dir=${folder}/profile`, pathToFileURL(join(folder, "page.html")).href];
  const { stdout } = spawnSync("chromium", args, { encoding: "utf8", timeout: 120000 });
  const { result, errors } = JSON.parse(decodeURIComponent(stdout.match(/result:(.*);/)[1]));
  assert.deepEqual(errors, []);
  return result;
}

describe("in Chromium", () => {
  test("50,000 functions can be zoomed, sorted, scrolled and filtered", () => {
    const names = Array.from({ length: 50000 }, (_, i) => `space${i % 7}::Type${i % 100}::method${i}(int)`);
    const seen = inBrowser(moduleNaming(names, (i) => (i === 123 ? 5000 : 1 + (i % 50))), (page) => {
      const seen = { functions: page.texts("#totals dd").at(-1) };
      page.point("click", 700, 10); // The heading of the code, which is right of the larger exports.
      page.press("fieldset span", "Saved");
      seen.mostSaved = page.column("functions")[0];
      seen.trail = page.texts("#trail button");
      page.press("#contents button", "space4");
      page.point("mousemove", 30, 10);
      seen.tip = page.texts("#tip b")[0];
      page.escape();
      page.press("#functions button", "Index");
      page.scrollToEnd();
      seen.last = page.column("functions").at(-1);
      seen.hasFewRows = page.column("functions").length < 100;
      page.type("METHOD4999(");
      return { ...seen, found: page.column("functions") };
    });
    assert.deepEqual(seen, {
      functions: "50,000 \u2192 50,000",
      mostSaved: names[123],
      trail: ["module", "code"],
      tip: "code \u203a space4 \u203a Type23",
      last: names.at(-1),
      hasFewRows: true,
      found: [names[4999]],
    });
  });

  test("hostile names are shown as text", () => {
    const module = append(moduleNaming(HOSTILE_NAMES), customSection(HOSTILE_NAMES[0]));
    const seen = inBrowser(module, (page) => {
      page.press("#functions button", "Index");
      const names = page.column("functions");
      page.press("#contents button", "custom sections");
      return { names, sections: page.column("contents"), title: document.title, images: document.images.length };
    });
    assert.deepEqual([seen.title, seen.images], ["module: wasm-opt-c report", 0]);
    assert.ok(seen.sections.includes(HOSTILE_NAMES[0]));
    for (const i of [0, 1, 2, 5, 6, 7]) assert.equal(seen.names[i], HOSTILE_NAMES[i]);
    assert.equal(seen.names[4], "\\u{2028}\\u{202e}right to left \u{1F600}");
  });

  test("an empty module has a page", () => {
    assert.deepEqual(inBrowser(HEADER, (page) => page.column("contents")), ["(header)"]);
  });
});
