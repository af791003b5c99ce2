import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { silenceQueries } from "./queries.ts";
import { Script } from "./testing/script.ts";
import { Window } from "./testing/window.ts";
import { MAX_UNACKNOWLEDGED_BYTES } from "./viewer_feed.ts";

Deno.test("a character or sequence split between reads shows once, even to a window that joins in between", async () => {
  // The first half of the dash ends in 0x80, which xterm.js alone would lose.
  await using script = new Script(
    String.raw`stty -echo; printf 'a\342\200'; read _; printf '\224b\033[3'; read _; printf '1mc'`,
  );
  const windows = [script.open().window];
  for (const shown of ["a", "a—b"]) {
    await script.shows(shown);
    windows.push(script.open().window);
    script.type("\r");
  }
  await script.terminal.exited;
  assert.equal(script.terminal.text(), "a—bc");
  for (const window of windows) {
    assert.equal(window.state().normal.rows[0].trimEnd(), "|a—b<fg=1/1>c<>");
  }
});

Deno.test("a 1 MB paste arrives byte for byte while the program prints", async () => {
  const paste = Array.from({ length: 100_000 }, (_, n) => `${n}é漢\n`).join("");
  const bytes = new TextEncoder().encode(paste);
  const file = await Deno.makeTempFile();
  await using script = new Script(
    `stty raw -echo; echo ready; head -c ${bytes.length + 1} | tee "$OUT"`,
    { env: { PATH: "/usr/bin:/bin", OUT: file } },
  );
  await script.shows("ready");
  await Promise.all([script.terminal.write(bytes), script.type("!"), script.terminal.exited]);
  const digest = (data) => createHash("sha256").update(data).digest("hex");
  assert.equal(digest(await Deno.readFile(file)), digest(`${paste}!`));
  await Deno.remove(file);
});

Deno.test("erasing in a typed line takes a whole UTF-8 character", async () => {
  await using script = new Script(`read line; printf %s "$line" | wc -c`);
  script.type("a漢\x7f\r");
  await script.terminal.exited;
  assert.equal(script.terminal.text(1).trim(), "1");
});

for (const when of ["closed", "open", "replaying"]) {
  Deno.test(`a query gets exactly one answer with the window ${when}`, async () => {
    await using script = new Script(
      String
        .raw`stty -echo; echo ready; read _; printf '\033[c\033[6nasked\n'; head -n 1 | tr '\033' E`,
    );
    const window = new Window();
    silenceQueries(window.xterm);
    await script.shows("ready");
    if (when === "open") script.open(window);
    script.type("\r");
    await script.shows("asked");
    if (when === "open") await script.until(() => window.lines().includes("asked"));
    // A redraw holds no query, so this window need not even be silenced.
    if (when === "replaying") script.open();
    script.type("\r");
    await script.terminal.exited;
    assert.equal(script.terminal.text(1), "E[?1;2cE[2;1R");
  });
}

Deno.test("a program that floods queries and never reads runs to its end", async () => {
  await using script = new Script(
    String.raw`stty raw -echo; yes "$(printf '\033[c\r')" | head -n 100000; echo done`,
  );
  assert.deepEqual(await script.terminal.exited, { code: 0, signal: 0 });
  assert.equal(script.terminal.text(1), "done");
});

Deno.test("stty size matches at the start and after a resize, and is never zero", async () => {
  await using script = new Script("stty -echo; while stty size; do read _; done", {
    size: { cols: 91, rows: 17 },
  });
  await script.shows("17 91");
  const { window } = script.open();
  script.terminal.resize({ cols: 132, rows: 43 });
  script.type("\r");
  await script.shows("43 132");
  assert.equal(window.resets, 1);
  script.terminal.resize({ cols: 0, rows: 0 });
  assert.deepEqual(script.terminal.size, { cols: 2, rows: 1 });
});

Deno.test("keyboard, paste and mouse modes reach a window that opens later", async () => {
  await using script = new Script(
    String.raw`printf '\033[?1049h\033[?1;1003;1006;2004h\033[?7lready'; read _`,
  );
  await script.shows("ready");
  const { xterm } = script.open().window;
  const { applicationCursorKeysMode, bracketedPasteMode, mouseTrackingMode, wraparoundMode } =
    xterm.modes;
  assert.deepEqual([
    xterm.buffer.active.type,
    applicationCursorKeysMode,
    bracketedPasteMode,
    mouseTrackingMode,
    wraparoundMode,
  ], ["alternate", true, true, "any", false]);
  assert.equal(script.terminal.bracketedPaste, true);
});

Deno.test("a stalled window never blocks the program, and is made whole when it catches up", async () => {
  await using script = new Script("seq 1 600000");
  const { window, attachment } = script.open();
  const redraw = window.received;
  await script.terminal.exited;
  assert.ok(window.received <= redraw + MAX_UNACKNOWLEDGED_BYTES);
  attachment.ack(window.received);
  await script.until(() =>
    window.resets > 1 && window.lines().length > 10_000 && window.lines().at(-1) === "600000"
  );
  assert.equal(window.lines().join("\n"), script.terminal.text(20_000));
});

Deno.test("timers and other terminals run while one floods without end", async () => {
  await using flood = new Script(String.raw`exec yes "$(printf '\033[2Jflood')"`);
  await flood.until(() => flood.terminal.cursor.y > 0);
  await new Promise((resolve) => setTimeout(resolve, 1));
  await using other = new Script("read word; echo got $word");
  other.type("through\r");
  await other.shows("got through");
  assert.equal(flood.terminal.running, true);
});

Deno.test("a fault in a handler is reported, and no output is lost", async () => {
  const faults = new Set();
  const listener = (event) => {
    event.preventDefault();
    faults.add(event.error.message);
  };
  const failing = (message) => () => {
    throw new Error(message);
  };
  addEventListener("error", listener);
  await using script = new Script(String.raw`printf 'a\033]9;x\007b\n'; seq 5000`, {
    osc: { 9: failing("osc") },
    onOutput: failing("output"),
  });
  await script.terminal.exited;
  removeEventListener("error", listener);
  assert.deepEqual([...faults].sort(), ["osc", "output"]);
  assert.equal(script.terminal.text(5001).split("\n")[0], "ab");
});

Deno.test("after exit it can be read, resized, attached and written to", async () => {
  await using script = new Script("echo last words; exit 3");
  const { terminal } = script;
  assert.deepEqual(await terminal.exited, { code: 3, signal: 0 });
  assert.equal(terminal.running, false);
  terminal.resize({ cols: 5, rows: 5 });
  await script.type("ignored");
  assert.deepEqual(script.open().window.lines(), ["last", "words"]);
  terminal.dispose();
  assert.deepEqual([terminal.text(), terminal.rows(), script.open().window.lines()], ["", [], []]);
});
