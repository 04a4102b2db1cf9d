// How the page reads names: what it shows, and the groups that it finds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

const source = (name) => readFileSync(join(import.meta.dirname, "../../src/report/page", name), "utf8");
const parts = ["scanner.js", "rust_symbols.js", "cpp_symbols.js", "names.js"].map(source);
const { readableName, namePath } = new Function(`${parts.join("")} return { readableName, namePath };`)();

const DEMANGLED = {
  _ZN4core3mem4drop17ha1760f3a4b638f36E: "core::mem::drop",
  "_ZN48_$LT$query..Json$u20$as$u20$core..fmt..Debug$GT$3fmt17h297b1aab0e9d6f58E.llvm.42": "<query::Json as core::fmt::Debug>::fmt",
  _RNvNvNtCs8qIlIohfSgY_5alloc3fmt6format12format_inner: "alloc::fmt::format::format_inner",
  _RINvNtNtCs3O6bguQwcd4_4core3fmt5float6formatdEB6_: "core::fmt::float::format<f64>",
  _RNvXs1g_NtCs3O6bguQwcd4_4core3fmtRDNtB6_5DebugEL_Bx_3fmtB8_: "<&dyn core::fmt::Debug as core::fmt::Debug>::fmt",
  _RNCNvC3app4mains_0: "app::main::{closure#1}",
  _RINvC3app3sumAhj10_TbQeEE: "app::sum<[u8; 16], (bool, &mut str)>",
  "core[9fdf64a6790eadef]::ptr::drop_in_place::<u8>": "core::ptr::drop_in_place<u8>",
  _RNvMs3_NtCs8qIlIohfSgY_5alloc3stre12to_lowercase: "alloc::str::<impl str>::to_lowercase",
  _ZN3app5Shape4drawEv: "app::Shape::draw()",
  _Z4drawPKc: "draw(PKc)",
  _ZNKSt3__26vectorIiNS_9allocatorIiEEE4sizeB8ne180100Ev: "std::__2::vector<iNS_9allocatorIiEE>::size()",
  _ZN3app3BoxILi12ELNS_4KindE1EED2Ev: "app::Box<Li12ELNS_4KindE1E>::~Box()",
  _ZN3app12_GLOBAL__N_1L4stepEv: "app::(anonymous namespace)::step()",
  _ZN3app3BoxltERKS0_: "app::Box::operator<(RKS0_)",
  _ZZN3app3runEiENKUlvE0_clEv: "app::run(i)::{lambda(v)0}::operator()()",
  _ZTv0_n12_N3app4FileD1Ev: "app::File::~File() thunk",
  orig$_ZN3app4seekEx: "orig$app::seek(x)",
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
  "<u64>::_fmt_inner": "core u64",
  "<[a::T]>::reverse": "core slice",
  _RNvMNtNtCs3O6bguQwcd4_4core4char7methodsc16escape_debug_ext: "core char methods char",
  "a::<impl b::From<c::U> for a::T<V>>::from": "a T",
  "<js_sys::Array>::get::__wbg_get_c0c8 externref shim": "js_sys Array get",
  "__decay(int) std::copy<int>(int)": "std",
  "non-virtual thunk to app::File::~File()": "app File",
  "_GLOBAL__sub_I_main.cpp": "(static initializers)",
  "start::run()": "start",
  _ZN3app5Shape4drawEv: "app Shape",
  orig$_ZN3app5Shape4seekEx: "app Shape",
  "legalstub$app::seek(long long)": "app",
  "byn$fpcast-emu$_ZThn8_N3app4File4readEv": "app File",
  _ZNKSt3__26vectorIiE4sizeEv: "std __2 vector",
  "encoding_json.__decodeState_.convertNumber": "encoding_json decodeState",
  "encoding/json.(*decodeState).value": "encoding json decodeState",
  "(*encoding/json.decodeState).value": "encoding json decodeState",
  "kotlin.text.<init properties _DigitChars.kt>": "kotlin text",
  "_Future._propagate closure at org-dartlang-sdk:///lib/async/future_impl.dart:934:15": "_Future",
  "new RegExp": "RegExp",
  "new _Uri (constructor body)": "_Uri",
  "new _Future.immediate (constructor body)": "_Future",
  "_Reduction. closure #digits#get at app:///a.dart:1:2": "_Reduction",
  "JSArray|get#length": "JSArray",
  "Dynamic dispatcher for MethodCallShape(dart.core::_abs pos:2)": "(dynamic dispatchers)",
  "Invocation creator (MethodCallShape(| pos:1))": "(dynamic dispatchers)",
  "closure wrapper at app:///a.dart:73:88 trampoline": "(closure wrappers)",
  "<obj> is String": "(type checks)",
  "kotlin.time.DurationUnit_DAYS_getInstance": "kotlin time DurationUnit",
  "kotlin.UInt__compareTo-impl": "kotlin UInt",
  "Heap$pop$lambda.invoke": "Heap",
  "slices.sort_go.shape.struct___a.b_": "slices",
  "type_.eq.runtime.hchan": "(type helpers) eq",
  "heap.WasmAllocator.resize": "heap WasmAllocator",
  "start:assembly/misc~anonymous|1": "assembly misc",
  "start:~lib/rt/tlsf": "~lib rt tlsf",
  "~lib/array/Array<assembly/page/Page>#pop": "~lib array Array",
  "memcpy.1": "",
};

test("symbols are demangled", () => {
  for (const [name, readable] of Object.entries(DEMANGLED)) assert.equal(readableName(name), readable);
});

test("what only looks like a symbol stays as it is", () => {
  for (const name of ["_RNvB_1a", "_RNvC3app99short", "_RESET", "_ZN3foo17hzzE", "_ZERO", "orig$", "_R", "_ZN"]) {
    assert.equal(readableName(name), name);
  }
});

test("names are grouped by namespace", () => {
  for (const [name, groups] of Object.entries(GROUPS)) {
    assert.equal(namePath(readableName(name)).slice(0, -1).join(" "), groups, name);
  }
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
