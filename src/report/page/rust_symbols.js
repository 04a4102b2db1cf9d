// Rust's two symbol manglings, which linkers leave in the name section. Hashes are left out.

const LEGACY_ESCAPES = { SP: "@", BP: "*", RF: "&", LT: "<", GT: ">", LP: "(", RP: ")", C: "," };

// `_ZN4core3mem4drop17ha1760f3a4b638f36E` is `core::mem::drop`.
function demangleLegacy(symbol) {
  const scanner = new Scanner(symbol.slice("_ZN".length));
  const names = [];
  for (let name; (name = scanner.countedName()); ) names.push(name);
  if (!/^h[0-9a-f]{16}$/.test(names.pop()) || !/^E($|\.)/.test(scanner.rest())) return null;
  const unescape = (whole, code) =>
    code[0] === "u" ? String.fromCodePoint(parseInt(code.slice(1), 16)) : LEGACY_ESCAPES[code] ?? whole;
  const decode = (name) =>
    name.replace(/^_\$/, "$").replaceAll("..", "::").replace(/\$([A-Z]{1,2}|u[0-9a-f]{2,5})\$/g, unescape);
  return names.map(decode).join("::");
}

const BASIC_TYPES = {
  a: "i8", b: "bool", c: "char", d: "f64", e: "str", f: "f32", h: "u8", i: "isize", j: "usize",
  l: "i32", m: "u32", n: "i128", o: "u128", p: "_", s: "i16", t: "u16", u: "()", v: "...",
  x: "i64", y: "u64", z: "!",
};
const BASE_62 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// References to earlier parts can loop, or double the text at each step.
const MOST_SYMBOL_PARTS = 1000;

// Reads the `_R` scheme, without lifetimes. Throws on what it does not know, such as Punycode.
class RustReader extends Scanner {
  parts = 0;

  need(pattern) {
    const text = this.take(pattern);
    if (text === undefined || ++this.parts > MOST_SYMBOL_PARTS) throw new SyntaxError("not a symbol");
    return text;
  }

  number() {
    const digits = [...this.need(/[0-9a-zA-Z]*_/y).slice(0, -1)];
    return digits.length && digits.reduce((sum, digit) => sum * 62 + BASE_62.indexOf(digit), 0) + 1;
  }

  tagged(tag) {
    return this.take(tag) ? this.number() + 1 : 0;
  }

  name() {
    const length = parseInt(this.need(/(0|[1-9]\d*)_?/y));
    return this.text.slice(this.position, (this.position += length));
  }

  list(read) {
    const items = [];
    while (!this.take(/E/y)) items.push(read.call(this));
    return items.filter(Boolean);
  }

  earlier(read) {
    const [target, next] = [this.number(), this.position];
    this.position = target;
    const text = read.call(this);
    this.position = next;
    return text;
  }

  path() {
    const tag = this.need(/[CMXYNIB]/y);
    if (tag === "B") return this.earlier(this.path);
    if (tag === "I") return `${this.path()}<${this.list(this.argument).join(", ")}>`.replace(/<>$/, "");
    if (tag === "N") {
      const [space, parent, number, name] = [this.need(/[a-z]/iy), this.path(), this.tagged(/s/y), this.name()];
      if (space >= "a") return name ? `${parent}::${name}` : parent;
      return `${parent}::{${{ C: "closure", S: "shim" }[space] ?? space}${name && `:${name}`}#${number}}`;
    }
    if (tag !== "Y") this.tagged(/s/y);
    if (tag === "C") return this.name();
    const [home, type] = [tag !== "Y" && this.path(), this.type()];
    if (tag !== "M") return `<${type} as ${this.path()}>`;
    // A primitive type has no path, so the place of its `impl` stands in.
    return /^(dyn )?\w+::/.test(type) ? `<${type}>` : `${home}::<impl ${type}>`;
  }

  argument() {
    if (this.tagged(/L/y)) return "";
    return this.take(/K/y) ? this.constant() : this.type();
  }

  constant() {
    const tag = this.need(/[Bpabhijlmnostxy]/y);
    if (tag === "B") return this.earlier(this.constant);
    if (tag === "p") return "_";
    const sign = this.take(/n/y) ? "-" : "";
    const value = BigInt(`0x0${this.need(/[0-9a-f]{0,32}_/y).slice(0, -1)}`);
    return tag === "b" ? String(value === 1n) : sign + value;
  }

  bound() {
    const trait = this.path();
    const bindings = [];
    while (this.take(/p/y)) bindings.push(`${this.name()} = ${this.type()}`);
    if (bindings.length === 0) return trait;
    return `${trait.endsWith(">") ? `${trait.slice(0, -1)}, ` : `${trait}<`}${bindings.join(", ")}>`;
  }

  type() {
    const tag = this.need(/[a-fh-jl-ps-vx-zASTRQPOFDB]?/y);
    if (tag in BASIC_TYPES) return BASIC_TYPES[tag];
    if (tag === "R" || tag === "Q") this.tagged(/L/y);
    if (tag === "F" || tag === "D") this.tagged(/G/y);
    switch (tag) {
      case "A": return `[${this.type()}; ${this.constant()}]`;
      case "S": return `[${this.type()}]`;
      case "T": return `(${this.list(this.type).join(", ")})`;
      case "R": return `&${this.type()}`;
      case "Q": return `&mut ${this.type()}`;
      case "P": return `*const ${this.type()}`;
      case "O": return `*mut ${this.type()}`;
      case "F": return `${this.take(/U/y) ? "unsafe " : ""}${this.take(/KC/y) ? 'extern "C" ' : ""}` +
        `fn(${this.list(this.type).join(", ")}) -> ${this.type()}`.replace(/ -> \(\)$/, "");
      case "D": return [`dyn ${this.list(this.bound).join(" + ")}`, this.tagged(/L/y)][0];
      case "B": return this.earlier(this.type);
      default: return this.path();
    }
  }
}

// A name that another demangler has seen loses its hashes, and the `::` before its type arguments.
function demangleRust(name) {
  if (name.startsWith("_ZN")) return demangleLegacy(name) ?? name;
  if (!name.startsWith("_R")) return name.replace(/\[[0-9a-f]{12,16}\](?=::)|::(?=<(?!impl ))/g, "");
  try {
    const reader = new RustReader(name.slice("_R".length));
    const path = reader.path();
    // What may follow is the crate that made this instance, and a suffix.
    return reader.take(/$|[.$BC]/y) !== undefined ? path : name;
  } catch {
    return name;
  }
}
