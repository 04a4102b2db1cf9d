// Finds the guards in C code: the operands of `&&` and `||`, and the conditions of early returns.
// It reads tokens and brackets, which is enough for code that clang-format has laid out.

/**
 * @typedef {object} Guard
 * @property {string} name Its function and its text, which edits elsewhere do not change.
 * @property {number} start
 * @property {number} end
 * @property {boolean} idle What it gives once it is removed.
 *
 * @typedef {{text: string, start: number, end: number, partner: number}} Token
 */

const TOKEN = /\/\/.*|^\s*#(?:.*\\\n)*.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|&&|\|\||->|<<=|>>=|[-+*/%&|^!=<>]=|\S/gm;
const BOUNDARY = /^([?:,;(){}[\]]|\|\||return|([-+*/%&|^]|<<|>>)?=)$/;

/** @param {string} code */
function tokenize(code) {
  /** @type {Token[]} */
  const tokens = [];
  const open = [];
  for (const { 0: text, index: start } of code.matchAll(TOKEN)) {
    if (/^(\/\/|\s*#)/.test(text)) continue;
    const token = { text, start, end: start + text.length, partner: tokens.length };
    if (/^[([{]$/.test(text)) open.push(tokens.length);
    if (/^[)\]}]$/.test(text)) {
      token.partner = open.pop();
      tokens[token.partner].partner = tokens.length;
    }
    tokens.push(token);
  }
  return tokens;
}

/**
 * The last token, going one way, of the operand that lies on that side of an operator.
 * @param {Token[]} tokens
 * @param {number} operator
 * @param {1 | -1} step
 */
function farEnd(tokens, operator, step) {
  for (let at = operator + step; ; at += step) {
    const { text, partner } = tokens[at];
    const endsStatement = step < 0 && text === "}";
    if ((partner - at) * step > 0 && !endsStatement) at = partner;
    else if (BOUNDARY.test(text) || text === tokens[operator].text) return at - step;
  }
}

/**
 * @param {string} code
 * @returns {Guard[]}
 */
export function findGuards(code) {
  const tokens = tokenize(code);
  /** @type {Map<string, Guard>} */
  const guards = new Map();
  const names = new Map();
  let [owner, bodyEnd] = ["", -1];
  const add = (/** @type {number} */ first, /** @type {number} */ last, idle = false) => {
    const [{ start }, { end }] = [tokens[first], tokens[last]];
    if (guards.has(`${start} ${end}`)) return;
    const name = `${owner}: ${code.slice(start, end).replace(/\/\/.*/g, "").replace(/\s+/g, " ")}`;
    names.set(name, (names.get(name) ?? 0) + 1);
    const suffix = names.get(name) > 1 ? ` #${names.get(name)}` : "";
    guards.set(`${start} ${end}`, { name: name + suffix, start, end, idle });
  };
  tokens.forEach(({ text, partner }, at) => {
    if (at > bodyEnd) {
      if (text !== "{" || tokens[at - 1].text !== ")") return;
      [owner, bodyEnd] = [tokens[tokens[at - 1].partner - 1].text, partner];
    } else if (text === "&&" || text === "||") {
      add(farEnd(tokens, at, -1), at - 1, text === "&&");
      add(at + 1, farEnd(tokens, at, 1), text === "&&");
    } else if (text === "if" && tokens[tokens[at + 1].partner + 2].text === "return") {
      add(at + 2, tokens[at + 1].partner - 1);
    }
  });
  return [...guards.values()];
}

/**
 * The code with a switch around each guard. The guard still runs, for what it may bind or count.
 * @param {string} code
 * @param {(Guard & {id: number})[]} guards
 */
export function addSwitches(code, guards) {
  const insertions = guards.flatMap(({ start, end, idle, id }) => [
    { at: start, rank: start - end, text: "((" },
    { at: end, rank: end - start, text: `) ${idle ? "|| " : "&& !"}guard_is_removed(${id}))` },
  ]);
  insertions.sort((a, b) => b.at - a.at || b.rank - a.rank);
  const switched = insertions.reduce(
    (text, { at, text: more }) => text.slice(0, at) + more + text.slice(at),
    code,
  );
  return `_Bool guard_is_removed(int id);\n${switched}`;
}
