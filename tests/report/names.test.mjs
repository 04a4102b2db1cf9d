// How the page reads names: what it shows, and the groups that it finds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

const source = (name) => readFileSync(join(import.meta.dirname, "../../src/report/page", name), "utf8");
const { readableName, namePath } =
  new Function(`${source("rust_symbols.js")}${source("names.js")} return { readableName, namePath };`)();

const DEMANGLED = {
  _ZN4core3mem4drop17ha1760f3a4b638f36E: "core::mem::drop",
  "_ZN48_$LT$query..Json$u20$as$u20$core..fmt..Debug$GT$3fmt17h297b1aab0e9d6f58E.llvm.42": "<query::Json as core::fmt::Debug>::fmt",
  _RNvNvNtCs8qIlIohfSgY_5alloc3fmt6format12format_inner: "alloc::fmt::format::format_inner",
  _RINvNtNtCs3O6bguQwcd4_4core3fmt5float6formatdEB6_: "core::fmt::float::format<f64>",
  _RNvXs1g_NtCs3O6bguQwcd4_4core3fmtRDNtB6_5DebugEL_Bx_3fmtB8_: "<&dyn core::fmt::Debug as core::fmt::Debug>::fmt",
  _RNCNvC3app4mains_0: "app::main::{closure#1}",
  _RINvC3app3sumAhj10_TbQeEE: "app::sum<[u8; 16], (bool, &mut str)>",
  "core[9fdf64a6790eadef]::ptr::drop_in_place::<u8>": "core::ptr::drop_in_place<u8>",
  "a\n\u202eb": "a\\u{a}\\u{202e}b",
};

const GROUPS = {
  "<a::b::T<c::U> as d::Trait>::f": "a b T",
  "<&u32 as core::fmt::Debug>::fmt": "core fmt Debug",
  "<<a::T as b::Trait>::f::Local as c::Other>::g": "a T f Local",
  "char const* std::regex<char, a::b>::parse<char const*>(std::string, int) const": "std regex",
  "bool app::operator<(app::A, app::B)": "app",
  "app::Box::operator std::string() const": "app Box",
  "decltype(auto) app::(anonymous namespace)::visit[abi:v1]<int>(int)": "app (anonymous namespace)",
  "draw(app::Shape const&)": "",
  _ZN3app5Shape4drawEv: "app Shape",
  _ZNKSt3__26vectorIiE4sizeEv: "std __2 vector",
  "encoding_json.__decodeState_.convertNumber": "encoding_json decodeState",
  "encoding/json.(*decodeState).value": "encoding json decodeState",
  "(*encoding/json.decodeState).value": "encoding json decodeState",
  "kotlin.text.<init properties _DigitChars.kt>": "kotlin text",
  "_Future._propagate closure at org-dartlang-sdk:///lib/async/future_impl.dart:934:15": "_Future",
  "new RegExp": "RegExp",
  "~lib/array/Array<assembly/page/Page>#pop": "~lib array Array",
  "memcpy.1": "",
};

test("Rust's symbols are demangled", () => {
  for (const [name, readable] of Object.entries(DEMANGLED)) assert.equal(readableName(name), readable);
});

test("what only looks like a symbol stays as it is", () => {
  for (const name of ["_RNvB_1a", "_RNvC3app99short", "_RESET", "_ZN3foo17hzzE", "_ZN3app5Shape4drawEv", "_R", "_ZN"]) {
    assert.equal(readableName(name), name);
  }
});

test("names are grouped by namespace", () => {
  for (const [name, groups] of Object.entries(GROUPS)) assert.equal(namePath(name).slice(0, -1).join(" "), groups, name);
});

test("any name has a label, and few groups", () => {
  const pieces = [...Object.keys({ ...DEMANGLED, ...GROUPS }), "::", "<", ">", "(", ".", " ", "B_", "$u110000$"];
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const piece = () => pieces[below(pieces.length)].slice(below(2) * below(20), 1 + below(99));
  for (let i = 0; i < 5000; i++) {
    const path = namePath(readableName(`${piece()}${piece()}${piece()}` || "f"));
    assert.ok(path.length <= 13 && path.every(Boolean));
  }
});
