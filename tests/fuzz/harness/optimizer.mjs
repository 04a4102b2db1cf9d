// The optimizer, in a server process that is started again after a crash or a hang.
import { execFileSync, spawn } from "node:child_process";

export const TIME_LIMIT_MS = 60000;

function frame(bytes) {
  const size = Buffer.alloc(4);
  size.writeUInt32LE(bytes.length);
  return [size, bytes];
}

// The four strings of a reply, or null if they are not all there yet.
function parseReply(bytes) {
  const strings = [];
  for (let at = 0; strings.length < 4; at += 4 + strings.at(-1).length) {
    if (at + 4 > bytes.length || at + 4 + bytes.readUInt32LE(at) > bytes.length) return null;
    strings.push(bytes.subarray(at + 4, at + 4 + bytes.readUInt32LE(at)));
  }
  const [error, log, output, sideFile] = strings;
  return { error: error.toString().trim(), log: log.toString(), output, sideFile };
}

export class Optimizer {
  #child = null;
  #settle = null;

  constructor(server) {
    this.server = server;
    // A name ends in `=` if the pass takes an argument.
    this.passes = execFileSync(server, ["--list-passes"], { encoding: "utf8" }).trim().split("\n");
  }

  #start() {
    const child = spawn(this.server);
    let received = Buffer.alloc(0);
    let complaints = "";
    child.stdin.on("error", () => {}); // The 'close' event tells why.
    child.stderr.on("data", (chunk) => (complaints += chunk));
    child.stdout.on("data", (chunk) => {
      received = Buffer.concat([received, chunk]);
      const reply = parseReply(received);
      if (!reply) return;
      received = Buffer.alloc(0);
      this.#settle(reply);
    });
    child.on("close", (code, signal) => {
      this.#child = null;
      const summary = /^SUMMARY: .*|.*runtime error.*|.*Assertion.*/m.exec(complaints)?.[0];
      this.#settle({ error: child.killed ? "hang" : `crash: ${summary ?? signal ?? code}` });
    });
    return child;
  }

  // Resolves to `{error, log, output, sideFile}`. One run at a time.
  async run(words, input, timeLimit = TIME_LIMIT_MS) {
    const child = (this.#child ??= this.#start());
    const reply = new Promise((resolve) => (this.#settle = resolve));
    const timer = setTimeout(() => child.kill("SIGKILL"), timeLimit);
    const request = Buffer.from(words.map((word) => `${word}\0`).join(""));
    child.stdin.write(Buffer.concat([...frame(request), ...frame(input)]));
    return reply.finally(() => clearTimeout(timer));
  }

  close() {
    this.#child?.stdin.end();
  }
}
