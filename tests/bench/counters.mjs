// For `node --import`: when the process exits, appends to the file in COUNTS a line of JSON with
// the counters that `--count-execution` gave the modules which it instantiated.

import { appendFileSync } from "node:fs";

const PREFIX = "count:";
const instances = [];

WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(target, words) {
    instances.push(new target(...words));
    return instances.at(-1);
  },
});

for (const name of ["instantiate", "instantiateStreaming"]) {
  const original = WebAssembly[name];
  WebAssembly[name] = async (...words) => {
    const result = await original(...words);
    instances.push(result.instance ?? result);
    return result;
  };
}

process.on("exit", () => {
  const counts = {};
  for (const [name, global] of instances.flatMap(({ exports }) => Object.entries(exports))) {
    const key = name.slice(PREFIX.length);
    if (name.startsWith(PREFIX)) counts[key] = (counts[key] ?? 0) + Number(global.value);
  }
  appendFileSync(process.env.COUNTS, `${JSON.stringify(counts)}\n`);
});
