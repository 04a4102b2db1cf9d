// Loaded before a program with `node --import`, it stops V8's debugger once at each offset of the
// module that the file $BREAKPOINTS names, and leaves there what it saw: the locals, the operand
// stack, the globals, and the words at any addresses that the breakpoint asks for.

import { readFileSync, writeFileSync } from "node:fs";
import { Session } from "node:inspector";

const MOST_PAUSES = 6000;
const { size, functions, breakpoints } = JSON.parse(readFileSync(process.env.BREAKPOINTS));
const session = new Session();
const offsets = new Map();
const states = {};
const spent = new Map();
let pauses = 0;

function ask(method, parameters) {
  let answer;
  session.post(method, parameters, (error, result) => (answer = error ?? result));
  if (answer instanceof Error || answer.exceptionDetails) throw new Error(`${method}: ${JSON.stringify(answer)}`);
  return answer;
}

session.connect();
session.on("Debugger.scriptParsed", ({ params: { scriptId, scriptLanguage, endColumn } }) => {
  if (scriptLanguage !== "WebAssembly" || endColumn !== size) return;
  for (const offset of Object.keys(breakpoints)) {
    const location = { scriptId, lineNumber: 0, columnNumber: Number(offset) };
    offsets.set(ask("Debugger.setBreakpoint", { location }).breakpointId, offset);
  }
});

function look(callFrameId, offset) {
  const expression = `{
    const all = (values) => Array.from({ length: values.length }, (_, i) => String(values[i].value));
    const word = (address) => new DataView(memories[0].buffer).getInt32(address, true);
    JSON.stringify({ spaces: [all(locals), all(globals), all(stack), all(globals)], words: [${breakpoints[offset]}] });
  }`;
  return JSON.parse(ask("Debugger.evaluateOnCallFrame", { callFrameId, expression }).result.value);
}

// V8 can corrupt a running function when one of its breakpoints is removed, so a spent one stays
// until its function has returned. A long loop then ends the run.
session.on("Debugger.paused", ({ params: { callFrames, hitBreakpoints } }) => {
  const running = callFrames.map(({ location }) => functions.findLast((start) => start <= location.columnNumber));
  for (const breakpointId of hitBreakpoints) {
    const offset = offsets.get(breakpointId);
    states[offset] ??= look(callFrames[0].callFrameId, offset);
    spent.set(breakpointId, running[0]);
  }
  for (const [breakpointId, owner] of spent) {
    if (running.includes(owner)) continue;
    ask("Debugger.removeBreakpoint", { breakpointId });
    spent.delete(breakpointId);
  }
  if (++pauses === MOST_PAUSES) process.exit(0);
});
ask("Debugger.enable");
process.on("exit", () => writeFileSync(process.env.BREAKPOINTS, JSON.stringify(states)));
