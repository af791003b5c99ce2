import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MODIFIERS, NAMED_KEYS, parseChord } from "../keys.ts";
import { guard } from "./guard.ts";
import { isNeverGrantable } from "./never_apps.ts";
import { isNeverPosted } from "./never_keys.ts";

const app = (...identities) => ({ id: "id", name: "Name", identities, categories: [] });
const target = (changes) => ({
  identity: "it",
  labels: ["Save"],
  secure: false,
  terminal: false,
  pastesIntoSecure: false,
  isUnknown: false,
  ...changes,
});
const FINE = {
  system: "linux",
  isOn: true,
  isStopped: false,
  app: app("gedit"),
  isGranted: true,
  secureInput: false,
  obstacle: null,
  target: target(),
  mayActBlind: false,
  approved: null,
};
const keys = (text) => ({ kind: "keys", chord: parseChord(text) });
const CLICK = { kind: "click", plain: true };
const SECURE = { target: target({ secure: true, labels: [] }) };
const DELETE = { target: target({ labels: ["Tools", "Delete"] }) };

Deno.test("the guard's table", () => {
  const table = [
    [CLICK, {}, "allow"],
    [CLICK, { isOn: false }, "off"],
    [{ kind: "look" }, { isStopped: true }, "stopped"],
    [{ kind: "look" }, { isGranted: false }, "not-granted"],
    [{ kind: "look" }, { app: app("xterm") }, "never-app"],
    [keys("a"), { target: target({ terminal: true }) }, "never-app"],
    [keys("ctrl+alt+Delete"), {}, "never-keys"],
    [CLICK, { obstacle: "covered" }, "covered"],
    [keys("a"), { obstacle: "unfocused" }, "no-focus"],
    [CLICK, DELETE, "ask Delete"],
    [keys("Return"), DELETE, "ask Delete"],
    [{ kind: "drag" }, DELETE, "ask Delete"],
    [{ kind: "scroll" }, DELETE, "allow"],
    [CLICK, { target: target({ labels: ["Löschen"] }) }, "ask Löschen"],
    [CLICK, { target: target({ labels: ["今すぐ購入"] }) }, "ask 今すぐ購入"],
    [CLICK, { ...DELETE, mayActBlind: true }, "ask Delete"],
    [CLICK, { ...DELETE, approved: "it" }, "allow"],
    [CLICK, { ...DELETE, approved: "another" }, "changed"],
    [CLICK, { target: null, mayActBlind: true, approved: "it" }, "changed"],
    [CLICK, { ...DELETE, approved: "it", obstacle: "covered" }, "covered"],
    [CLICK, SECURE, "allow"],
    [keys("Tab"), SECURE, "allow"],
    [keys("Return"), SECURE, "allow"],
    [keys("a"), SECURE, "secure"],
    [keys("ctrl+v"), SECURE, "secure"],
    [keys("menu"), SECURE, "secure"],
    [{ kind: "write" }, SECURE, "secure"],
    [{ kind: "drag" }, SECURE, "secure"],
    [{ kind: "click", plain: false }, SECURE, "secure"],
    [CLICK, { target: target({ pastesIntoSecure: true }) }, "secure"],
    [keys("a"), { secureInput: true }, "secure"],
    [keys("a"), { target: null }, "ask null"],
    [CLICK, { target: target({ isUnknown: true }) }, "ask null"],
    [CLICK, { target: target({ isUnknown: true }), mayActBlind: true }, "allow"],
    [CLICK, { target: target({ isUnknown: true, labels: ["Pay"] }), mayActBlind: true }, "ask Pay"],
    [keys("a"), { target: target({ isUnknown: true, secure: true }), mayActBlind: true }, "secure"],
    [keys("Escape"), { target: null }, "allow"],
    [keys("a"), { target: null, mayActBlind: true }, "allow"],
  ];
  for (const [action, changes, expected] of table) {
    const { is, label, code } = guard(action, { ...FINE, ...changes });
    const got = is === "refuse"
      ? code.replace("computer-", "")
      : is === "ask"
      ? `ask ${label}`
      : is;
    assert.equal(got, expected, JSON.stringify([action, changes]));
  }
});

Deno.test("apps that can never be granted, on both systems", () => {
  const never =
    `pond-app app.pond.Pond app.pond.computer com.apple.SecurityAgent com.apple.loginwindow
    com.apple.systempreferences com.apple.keychainaccess com.apple.Passwords com.1password.1password
    com.ledger.live com.apple.Terminal com.googlecode.iterm2 com.mitchellh.ghostty dev.warp.Warp-Stable
    polkit-gnome-authentication-agent-1 pinentry-gnome3 gnome-control-center seahorse KeePassXC
    electrum gnucash gnome-terminal-server XTerm kitty`;
  for (const name of never.split(/\s+/)) assert.ok(isNeverGrantable(app("harmless", name)), name);
  for (const name of ["com.apple.TextEdit", "firefox", "steam", "ponderer", "football"]) {
    assert.ok(!isNeverGrantable(app(name)), name);
  }
  assert.ok(isNeverGrantable(app()));
  for (const category of ["TerminalEmulator", "public.app-category.finance"]) {
    assert.ok(isNeverGrantable({ ...app("new"), categories: [category] }));
  }
});

Deno.test("keys that are never posted, however they are spelt", () => {
  const table = {
    darwin: [
      "cmd+shift+q Shift+Option+Command+Q ctrl+cmd+q cmd+opt+esc meta+alt+shift+Escape cmd+space",
      "cmd+q cmd+v alt+Left cmd+shift+z Escape",
    ],
    linux: [
      "super+l CTRL+ALT+L alt+control+del ctrl+alt+BackSpace ctrl+alt+F2 ctrl+alt+t alt+F2 ctrl+esc",
      "ctrl+q ctrl+l alt+F4 alt+f Escape ctrl++",
    ],
  };
  for (const [system, [never, fine]] of Object.entries(table)) {
    for (const text of never.split(" ")) assert.ok(isNeverPosted(system, parseChord(text)), text);
    for (const text of fine.split(" ")) assert.ok(!isNeverPosted(system, parseChord(text)), text);
  }
  for (const text of ["", "ctrl", "ctrl+", "hyper+a", "ab", "XF86PowerOff", "\x03"]) {
    assert.throws(() => parseChord(text), /not known/, text);
  }
});

const chords = fc.record({
  modifiers: fc.subarray([...MODIFIERS]),
  key: fc.constantFrom(...NAMED_KEYS, "a", "q", "v", "é"),
});
const actions = fc.oneof(
  fc.constantFrom("look", "scroll", "drag", "write").map((kind) => ({ kind })),
  fc.boolean().map((plain) => ({ kind: "click", plain })),
  chords.map((chord) => ({ kind: "keys", chord })),
);
/** Mostly the harmless value, so that the later rules are reached. */
const mostly = (usual, ...others) => fc.constantFrom(usual, usual, usual, usual, ...others);
const anyFacts = fc.record({
  system: fc.constantFrom("darwin", "linux"),
  isOn: mostly(true, false),
  isStopped: mostly(false, true),
  app: mostly(app("gedit"), app("xterm"), app()),
  isGranted: mostly(true, false),
  secureInput: mostly(false, true),
  obstacle: mostly(null, "covered", "unfocused"),
  target: fc.option(fc.record({
    identity: fc.constantFrom("it", "another"),
    labels: fc.array(fc.oneof(fc.string(), fc.constant("Pay now")), { maxLength: 3 }),
    secure: mostly(false, true),
    terminal: mostly(false, true),
    pastesIntoSecure: mostly(false, true),
    isUnknown: mostly(false, true),
  })),
  mayActBlind: fc.boolean(),
  approved: fc.constantFrom(null, "it"),
});
const always = (holds) => fc.assert(fc.property(actions, anyFacts, holds), { numRuns: 3000 });

Deno.test("nothing passes without the setting, a grant and a clear way", async () => {
  await always((action, facts) =>
    guard(action, facts).is === "refuse" ||
    (facts.isOn && !facts.isStopped && facts.isGranted && !isNeverGrantable(facts.app) &&
      !facts.obstacle && !facts.target?.terminal)
  );
});

Deno.test("no answer from the owner turns a refusal into anything else", async () => {
  await always((action, facts) =>
    guard(action, { ...facts, approved: null, mayActBlind: false }).is !== "refuse" ||
    guard(action, facts).is === "refuse"
  );
});

Deno.test("no character reaches a secure field", async () => {
  await always((action, facts) => {
    const writes = action.kind === "write" ||
      (action.kind === "keys" && action.chord.key.length === 1);
    const isSecure = facts.secureInput || facts.target?.secure;
    return !writes || !isSecure || guard(action, facts).is === "refuse";
  });
});

Deno.test("a consequence is clicked only with an answer about that very control", async () => {
  await always((action, facts) =>
    action.kind !== "click" || !facts.target?.labels.includes("Pay now") ||
    guard(action, facts).is !== "allow" || facts.approved === facts.target.identity
  );
});

Deno.test("a refusal is a code and nothing else", async () => {
  await always((action, facts) => {
    const verdict = guard(action, facts);
    return verdict.is !== "refuse" ||
      /^{"is":"refuse","code":"computer-[a-z-]+"}$/.test(JSON.stringify(verdict));
  });
});
