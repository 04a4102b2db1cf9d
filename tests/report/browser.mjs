// Drives Chromium, which must be on the PATH, over its DevTools pipe. Keys, clicks and touches are
// real ones, so they move the focus and the history as a user's do.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { emptyFolder } from "../cli/harness.mjs";

const FLAGS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, PageDown: 34, End: 35, Home: 36, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

export const DESKTOP = { width: 1400, height: 900, deviceScaleFactor: 1, mobile: false };
export const PHONE = { width: 390, height: 844, deviceScaleFactor: 1, mobile: true };

export class Browser {
  messages = new EventEmitter(); // A reply by its id, and an event by its session and name.
  lastId = 0;

  constructor() {
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.process = spawn("chromium", [...FLAGS, `--user-data-dir=${emptyFolder()}`], { stdio });
    let unread = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const texts = (unread + text).split("\0");
      unread = texts.pop();
      for (const message of texts.map((whole) => JSON.parse(whole))) {
        this.messages.emit(String(message.id ?? `${message.sessionId} ${message.method}`), message);
      }
    });
  }

  async send(method, params, sessionId) {
    this.process.stdio[3].write(`${JSON.stringify({ id: ++this.lastId, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(this.messages, String(this.lastId));
    assert.equal(error, undefined, method);
    return result;
  }

  async openTab(screen) {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
    const tab = new Tab(this, sessionId);
    for (const domain of ["Page", "Runtime"]) await tab.send(`${domain}.enable`);
    await tab.send("Emulation.setDeviceMetricsOverride", screen);
    await tab.send("Emulation.setTouchEmulationEnabled", { enabled: screen.mobile });
    await tab.send("Emulation.setFocusEmulationEnabled", { enabled: true });
    return tab;
  }

  async close() {
    await Promise.all([once(this.process, "exit"), this.send("Browser.close")]);
  }
}

// Each action returns when the page has been drawn after it.
class Tab {
  errors = []; // What the page has thrown.

  constructor(browser, session) {
    this.send = (method, params) => browser.send(method, params, session);
    this.event = (name) => once(browser.messages, `${session} ${name}`);
    browser.messages.on(`${session} Runtime.exceptionThrown`, ({ params }) => this.errors.push(params.exceptionDetails));
  }

  // Calls a function in the page.
  async evaluate(action, ...args) {
    const expression = `(${action})(...${JSON.stringify(args)})`;
    const reply = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    assert.equal(reply.exceptionDetails?.exception.description, undefined);
    return reply.result.value;
  }

  drawn() {
    return this.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  }

  async navigate(method, params, event) {
    await Promise.all([this.event(event), this.send(method, params)]);
    await this.drawn();
  }

  visit(url) {
    return this.navigate("Page.navigate", { url }, "Page.loadEventFired");
  }

  reload() {
    return this.navigate("Page.reload", {}, "Page.loadEventFired");
  }

  // Back is a step of -1. The event is the one that ends the journey.
  async travel(step, event = "Page.navigatedWithinDocument") {
    const { currentIndex, entries } = await this.send("Page.getNavigationHistory");
    await this.navigate("Page.navigateToHistoryEntry", { entryId: entries[currentIndex + step].id }, event);
  }

  texts(selector) {
    return this.evaluate((selector) => [...document.querySelectorAll(selector)]
      .filter((node) => node.checkVisibility()).map((node) => node.textContent.trim()), selector);
  }

  // Scrolls to the first match that starts with `text`, and returns a point in it.
  pointOf(selector, text = "") {
    return this.evaluate((selector, text) => {
      const node = [...document.querySelectorAll(selector)].find((node) => node.textContent.startsWith(text));
      node.scrollIntoView({ block: "nearest" });
      const { x, y } = node.getBoundingClientRect();
      return { x: x + 12, y: y + 8 };
    }, selector, text);
  }

  async mouse(types, selector, text) {
    const point = await this.pointOf(selector, text);
    for (const type of types) await this.send("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount: 1 });
    await this.drawn();
  }

  hover(selector, text) {
    return this.mouse(["mouseMoved"], selector, text);
  }

  click(selector, text) {
    return this.mouse(["mousePressed", "mouseReleased"], selector, text);
  }

  async touch(selector, text, drag = 0) {
    const { x, y } = await this.pointOf(selector, text);
    await this.drawn();
    await this.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    if (drag) await this.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y + drag }] });
    await this.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await this.drawn();
  }

  async press(...keys) {
    for (const key of keys) {
      const params = { key, windowsVirtualKeyCode: KEY_CODES[key], text: key === "Enter" ? "\r" : "" };
      for (const type of ["keyDown", "keyUp"]) await this.send("Input.dispatchKeyEvent", { type, ...params });
      await this.drawn();
    }
  }

  // Replaces the text of a field.
  async type(selector, text) {
    await this.click(selector);
    await this.evaluate(() => document.activeElement.select());
    await this.send("Input.insertText", { text });
    await this.drawn();
  }
}
