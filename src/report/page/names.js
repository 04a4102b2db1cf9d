// Finds the namespaces in a function's name, by the habits of the compilers that write names.

const LONGEST_NAME = 4000;
const MOST_LEVELS = 12;

// Control characters would hide, or turn the text around them backwards.
const visible = (text) =>
  text.replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, (character) => `\\u{${character.codePointAt(0).toString(16)}}`);

const cut = (text, length) => (text.length > length ? `${text.slice(0, length)}\u2026` : text);

const readableName = (name) => visible(cut(demangleRust(cut(name, LONGEST_NAME)), LONGEST_NAME));

// The same length as `name`, with `_` for all that brackets hold, and for C++'s operators.
function maskBrackets(name) {
  const blank = (text) => "_".repeat(text.length);
  const plain = name.replace(/\boperator(\(\)|\[\]| [^(]*|[^\w\s(]+ ?)|\(anonymous namespace\)|->/g, blank);
  let depth = 0;
  return plain.replace(/[<([{]|[>)\]}]|[^<>()[\]{}]+/g, (piece) => {
    if (">)]}".includes(piece) && depth > 0) depth--;
    const shown = depth === 0 ? piece : blank(piece);
    if ("<([{".includes(piece)) depth++;
    return shown;
  });
}

// Cuts at the separators outside brackets.
function splitOutside(name, separator, masked = maskBrackets(name)) {
  const parts = [];
  let start = 0;
  for (const match of masked.matchAll(separator)) {
    parts.push(name.slice(start, match.index));
    start = match.index + match[0].length;
  }
  return [...parts, name.slice(start)];
}

// `<&a::T as b::Trait>` belongs with its type, or with its trait if the type is a plain one.
function ownerOf(part) {
  const sides = splitOutside(part.slice(1, -1).replace(/^(&(mut )?|\*(const|mut) |dyn )+/, ""), / as /g);
  const paths = sides.map((side) => splitOutside(side, /::/g));
  return paths.find((path) => path.length > 1) ?? paths[0];
}

// C++ and Rust. A return type comes before the last space ahead of the parameters.
function splitScoped(name, masked) {
  const parameters = (masked + "(").search(/(?<!decltype ?)\(/);
  const start = masked.lastIndexOf(" ", parameters) + 1;
  const parts = splitOutside(name.slice(start), /::/g);
  for (let i = 0; i < MOST_LEVELS && /^<.*>$/.test(parts[0]); i++) parts.unshift(...ownerOf(parts.shift()));
  return parts;
}

// Go, Kotlin, Dart, Zig and AssemblyScript. What follows a space describes the function, and a
// number after a dot only makes its name unique.
function splitDotted(name, masked) {
  const method = name.match(/^\(\*?([^()]+)\)(\..*)/); // TinyGo's (*pkg.T).f
  if (method) return splitOutside(method[1] + method[2], /[./]/g);
  const constructor = name.match(/^new ([\w$]+)/); // Dart's
  if (constructor) return [constructor[1], name];
  const role = name.match(/^(start|export):(.*)/); // AssemblyScript's
  if (role) return [...splitOutside(role[2], /[/#]/g), name];
  const head = masked.slice(0, (masked + " ").indexOf(" "));
  return splitOutside(name, /(?<=[^./#])[./#](?=[^\d./#])/g, head);
}

// Of a C++ name that is still mangled, only the leading namespaces are read.
function splitMangled(name) {
  const [start, standard] = name.match(/^_ZN[rVKRO]*(St)?/);
  const [names, rest] = readCountedNames(name.slice(start.length));
  if (!/^([CD]\d|[a-z]|I.*E\d)/.test(rest)) names.pop();
  return [...(standard ? ["std"] : []), ...names, name];
}

// All instances of a template go together, and Go's `(*T)` or `__T_` with `T`.
const groupName = (part) =>
  part.replace(/^\(\*(.*)\)$|^__([a-zA-Z]\w*[^_])_$/, "$1$2").replace(/^([\w$~]+)[<[(].*/, "$1");

// The groups that hold a readable name, outermost first, and then its label among its neighbours.
function namePath(name) {
  const masked = maskBrackets(name);
  const isScoped = masked.includes("::") || /^[^.(]+\(/.test(masked);
  const parts = (name.startsWith("_ZN") ? splitMangled : isScoped ? splitScoped : splitDotted)(name, masked);
  const label = parts.pop() || name;
  return [...parts.slice(0, MOST_LEVELS).map(groupName).filter(Boolean), label];
}
