/** Output that is recorded from real programs, each on a PTY of its own. */
import { Buffer } from "node:buffer";
import { fileURLToPath } from "node:url";
import { Pty } from "../../../lib/core/terminal/pty.ts";
import { onPath } from "../conda.ts";
import { seeded, SIZE } from "./loads.ts";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

const times = (count: number, piece: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => piece(n)).join("");

const PHRASES = [
  "Größe der Einträge",
  "déjà vu — “café”",
  "Не удалось открыть файл",
  "ファイルが見つかりません",
  "无法连接到服务器",
  "파일을 열 수 없습니다",
  "ไม่พบแฟ้ม",
  "re\u0301sume\u0301",
  "✅ passed 🐸",
];

function table(): string {
  const random = seeded();
  const phrase = () => PHRASES[random(PHRASES.length)];
  return times(3000, (n) => `${n}\t${times(1 + random(5), () => `${phrase()}\t`)}${random(999)}\n`);
}

const INPUTS = {
  "wrong.c": () =>
    times(100, (n) =>
      `int read_${n}(char *name, unsigned size) {
\tint unused, count = name;
\tif (count < size) printf("%s of %d\\n", size, name);
\treturn missing_${n} + read_${n}(name);
}\n`),
  "wrong.rs": () =>
    times(60, (n) =>
      `pub fn read_${n}(name: String) -> u32 { let size: u32 = name; size.missing() }
pub fn keep_${n}(name: String) -> usize { let unused = name; name.len() }\n`),
  "table.tsv": table,
};

/** Shell commands by kind. Each starts with its program's name, and runs beside `INPUTS`. */
const COMMANDS = {
  compilers: ["cc -Wall -Wextra -fsyntax-only wrong.c", "rustc --crate-type lib wrong.rs"],
  git: [
    'git -C "$ROOT" log --patch --max-count 40 | head -n 20000',
    'git -C "$ROOT" log --graph --stat --max-count 200',
    'git -C "$ROOT" diff --color-words HEAD~10 | head -n 3000',
  ],
  grep: ['grep --color -rnE "const|return" "$ROOT/lib"'],
  progress: [
    'git clone --progress --bare --no-local "$ROOT" clone',
    'curl --progress-bar --limit-rate 100k --output copy "file://$PWD/table.tsv"',
    "git -C clone repack -a -d -f --window 0",
  ],
  text: ["cat table.tsv", 'git -C "$ROOT" ls-tree -r --long HEAD', "diff -y wrong.c wrong.rs"],
};

/** What the programs of one kind print, over and over. */
export async function* recorded(kind: keyof typeof COMMANDS): AsyncGenerator<string> {
  const cwd = Deno.makeTempDirSync({ prefix: "pond-bench-" });
  for (const [name, text] of Object.entries(INPUTS)) {
    Deno.writeTextFileSync(`${cwd}/${name}`, text());
  }
  const env = {
    ...Deno.env.toObject(),
    ROOT,
    TERM: "xterm-256color",
    LC_ALL: "C.UTF-8",
    GIT_PAGER: "cat",
    GIT_CONFIG_PARAMETERS: "'color.ui=always'",
  };
  const chunks: Uint8Array[] = [];
  const reader = { data: (bytes: Uint8Array) => chunks.push(bytes.slice()), pause() {} };
  for (const command of COMMANDS[kind]) {
    const [name] = command.split(" ");
    // The terminal that it is played in will add a CR to each line.
    const args = ["-c", `stty -onlcr; unset NO_COLOR; ${command}`];
    if (onPath(name)) await new Pty({ file: "/bin/sh", args, cwd, env }, SIZE, reader).exited;
    else console.error(`${name} is not installed, so its output is left out.`);
  }
  Deno.removeSync(cwd, { recursive: true });
  const text = Buffer.concat(chunks).toString();
  if (!text) throw new Error(`Nothing was recorded for ${kind}.`);
  for (;;) yield text;
}
