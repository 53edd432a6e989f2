// The grammar, read by the same tokenizer as in VS Code.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const GRAMMAR = "ron.tmLanguage.json";
const LEVELS = "../../levels";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR),
}).loadGrammar("source.ron");

/**
 * The pieces of `text` whose innermost scope starts with `scope`. Neighbours on a line are joined.
 * @param {string} scope
 * @param {string} text
 */
function pieces(scope, text) {
  assert(grammar);
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const kept = tokens.map((token) =>
      token.scopes.at(-1)?.startsWith(scope) ? line.slice(token.startIndex, token.endIndex) : "\n",
    );
    return kept.join("").split("\n").filter(Boolean);
  });
}

test("fields, variants, strings and constants are told apart", () => {
  const text = '(name: "ada", facing: East, ai: false, curve2: Step(1))';
  assert.deepEqual(pieces("support.type.property-name", text), ["name", "facing", "ai", "curve2"]);
  assert.deepEqual(pieces("entity.name.type", text), ["East", "Step"]);
  assert.deepEqual(pieces("string", text), ['"ada"']);
  assert.deepEqual(pieces("constant", text), ["false", "1"]);
});

test("a number is one piece in each of its forms, and the digits of a word are none", () => {
  const numbers = ["7", "-0.5", ".25", "1e-3", "1_000", "0xFF", "0b10", "3u8", "-inf"];
  assert.deepEqual(pieces("constant.numeric", `[${numbers.join(", ")}, wave2, info]`), numbers);
});

test("a string ends at its own closing quote", () => {
  assert.deepEqual(pieces("string", '["#..// ~", r##"a "# b"##, \'"\', 1]'), ['"#..// ~"', 'r##"a "# b"##', "'\"'"]);
  assert.deepEqual(pieces("constant", '["a \\" 2 \\\\", 3]'), ['\\"', "\\\\", "3"]);
  assert.deepEqual(pieces("string", '"two\nlines", 1'), ['"two', 'lines"']);
});

test("block comments nest", () => {
  assert.deepEqual(pieces("constant", '1 /* 2 /* 3 */\n"4 */ 5 // 6'), ["1", "5"]);
});

test("an attribute ends at its bracket", () => {
  assert.deepEqual(pieces("keyword", "#![enable(implicit_some)] (a: [1])"), ["#![", "(", ")]"]);
});

test("no built-in level has an invalid piece, or leaves a string or a comment open", () => {
  const names = readdirSync(LEVELS).filter((name) => name.endsWith(".ron"));
  assert.notEqual(names.length, 0);
  for (const name of names) {
    const text = readFileSync(`${LEVELS}/${name}`, "utf8");
    assert.deepEqual(pieces("invalid", text), [], name);
    assert.equal(pieces("entity", `${text}\nTheEnd`).at(-1), "TheEnd", name);
  }
});
