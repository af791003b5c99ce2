import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeCommandCheck } from "./other_sessions.ts";

Deno.test("a command is refused for naming Codex's conversations, and for nothing else", () => {
  const folder = Deno.makeTempDirSync();
  const env = { HOME: "/home/A User's é" };
  const check = writeCommandCheck({ folder, installed: { login: { env } } });
  const isRefused = (command) => {
    const input = { transcript_path: `${env.HOME}/.codex/sessions/a`, tool_input: { command } };
    return spawnSync("/bin/sh", ["-c", check], { input: JSON.stringify(input) }).status === 2;
  };
  const looks = [
    "ls ~/.codex",
    "cd ~/.codex/\nls",
    'echo "a"; tail "${HOME}"/.Codex/history.jsonl',
    "rg word ${CODEX_HOME:-x}/archived_sessions",
    `strings "${env.HOME}/.codex/state_5.sqlite"`,
    "grep -r word ~/.codex/*",
  ];
  const others = [
    "cat ~/.codex/skills/a/SKILL.md",
    'cat "$HOME/.codex/config.toml"',
    "ls .codex ~/.codex-notes",
    "grep -r .codex/sessions docs",
  ];
  assert.deepEqual([...looks, ...others].filter(isRefused), looks);
  Deno.removeSync(folder, { recursive: true });
});
