import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

let recordings = 0;

/** Runs `act` while a raw-mode program reads the terminal, and returns all that it was sent. */
async function record(ui, agent, { setup = "", beside = ":" }, act) {
  const name = `keys${++recordings}`;
  const file = `${agent.worktree}/${name}`;
  await ui.run(
    `clear; stty raw -echo; printf '${setup}%s' ${name}ready; (${beside}) & ` +
      `perl -e '$/ = "END"; $_ = <STDIN>; chomp; print' > part; kill $! 2>&-; ` +
      `printf '\\033[?2004l\\033[?1000l'; stty sane; mv part ${name}; echo ${name}"done"`,
  );
  await ui.sees(new RegExp(`^${name}ready`, "m"));
  await act();
  await ui.page.keyboard.type("END");
  await eventually(() => existsSync(file));
  await ui.sees(new RegExp(`${name}done`));
  return Deno.readTextFileSync(file);
}

worldTest("what is typed arrives once and unchanged", { claude: PLAIN_SHELL }, async (world, t) => {
  const ui = await openWindow(world);
  const { page, desktop } = ui;
  const agent = await ui.add("keys");
  await ui.show("keys");
  const bracketed = { setup: "\\033[?2004h" };

  await t.step(
    "a key that was down before the terminal got the keyboard never arrives",
    async () => {
      const got = await record(ui, agent, {}, async () => {
        for (const key of ["1", "Enter", "ArrowDown"]) {
          await ui.chord("K");
          await page.getByRole("combobox", { name: "Search" }).fill("no such thing");
          await page.keyboard.down(key);
          await page.keyboard.press("Escape");
          await page.locator(".xterm textarea:focus").waitFor({ state: "attached" });
          await page.keyboard.down(key);
          await page.keyboard.up(key);
        }
        for (const press of ["down", "down", "up"]) await page.keyboard[press]("1");
      });
      assert.equal(got, "11");
    },
  );

  await t.step("Shift+Enter, and the control keys that look like shortcuts", async () => {
    const keys = ["Shift+Enter", "Enter", "Control+k", "Control+n", "Control+j", "Control+v"];
    const got = await record(ui, agent, {}, async () => {
      for (const key of [...keys, "Control+Shift+Minus", "Shift+Tab", "Escape"]) {
        await page.keyboard.press(key);
      }
    });
    assert.equal(got, "\x1b\r\r\x0b\x0e\n\x16\x1f\x1b[Z\x1b");
  });

  await t.step("Japanese that is composed while output streams", async () => {
    const devtools = await page.context().newCDPSession(page);
    const beside = "while :; do printf 'output\\r\\n'; sleep 0.05; done";
    const setup = "\\033[2;20r";
    const got = await record(
      ui,
      agent,
      { setup, beside: `printf '\\033[2H'; ${beside}` },
      async () => {
        for (const [steps, word] of [[["に", "にほ", "にほん"], "日本"], [["ご"], "語"]]) {
          for (const text of steps) {
            const end = text.length;
            await devtools.send("Input.imeSetComposition", {
              text,
              selectionStart: end,
              selectionEnd: end,
            });
            await page.locator(".composition-view", { hasText: text }).waitFor();
          }
          const before = ui.sent("terminal.input").length;
          await devtools.send("Input.insertText", { text: word });
          await eventually(() => ui.sent("terminal.input").length > before);
        }
      },
    );
    assert.equal(got, "日本語");
    await ui.run("printf '\\033[r'");
  });

  // As reported in xterm.js's issues 5374, 5887 and 5894.
  await t.step("WKWebView's orders of events give each character once", async () => {
    const down = (key, keyCode = 229) => ["keydown", { key, keyCode }];
    const up = (key) => ["keyup", { key }];
    const text = (
      data,
      inputType = "insertText",
      replaces = 0,
    ) => ["input", { data, inputType, replaces }];
    const orders = {
      "upd": [
        text("u"),
        down("u"),
        text("p"),
        down("p"),
        up("u"),
        text("d"),
        down("d"),
        up("p"),
        up("d"),
      ],
      "ab": [down("a"), text("a"), down("b"), text("b"), up("a"), up("b")],
      "「「": [
        down("Shift", 16),
        text("「"),
        down("{"),
        up("{"),
        text("「"),
        down("{"),
        up("{"),
        up("Shift"),
      ],
      "Cc": [
        down("C", 67),
        ["keypress", { key: "C", charCode: 67 }],
        text("C"),
        text("c"),
        down("c"),
        up("c"),
      ],
      "ㅎ\x7f하": [
        text("ㅎ"),
        down("g"),
        text("하", "insertReplacementText", 1),
        down("k"),
        up("k"),
      ],
      "~/": [
        ["compositionstart", {}],
        ["compositionupdate", { data: "~" }],
        text("~", "insertCompositionText"),
        down("Dead"),
        ["pause"],
        text(null, "deleteCompositionText", 1),
        text("~", "insertFromComposition"),
        ["compositionend", { data: "~" }],
        ["pause"],
        down("~/", 191),
        ["keypress", { key: "~/", charCode: 126 }],
        text("/"),
        up("/"),
      ],
    };
    const got = await record(ui, agent, {}, () =>
      page.evaluate(async (orders) => {
        const field = document.activeElement.shadowRoot.activeElement;
        for (const [type, details] of orders.flatMap((events) => [...events, ["pause"]])) {
          const init = { ...details, bubbles: true, composed: true, cancelable: type !== "input" };
          if (type === "pause") await new Promise((resolve) => setTimeout(resolve));
          else if (type === "input") {
            field.dispatchEvent(new InputEvent("beforeinput", init));
            field.value = field.value.slice(0, field.value.length - init.replaces) +
              (init.data ?? "");
            field.dispatchEvent(new InputEvent(type, init));
          } else {
            field.dispatchEvent(
              new (type.startsWith("key") ? KeyboardEvent : CompositionEvent)(type, init),
            );
          }
        }
      }, Object.values(orders)));
    assert.equal(got, Object.keys(orders).join(""));
  });

  await t.step("a paste of 1 MB, before the keys that follow it", async () => {
    desktop.boards.clipboard = "0123456789 é 日本語 😀\n".repeat(40_000);
    const got = await record(ui, agent, bracketed, () => ui.chord("V"));
    const expected = `\x1b[200~${desktop.boards.clipboard.replaceAll("\n", "\r")}\x1b[201~`;
    assert.ok(got === expected, `${got.length} characters arrived, of ${expected.length}`);
  });

  await t.step("a paste stays in its bracket, by key or by the system's Paste", async () => {
    const hostile = "a\x1b[201~\x03b";
    desktop.boards.clipboard = hostile;
    const got = await record(ui, agent, bracketed, async () => {
      await ui.chord("V");
      await page.evaluate((text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true });
        document.activeElement.shadowRoot.activeElement.dispatchEvent(paste);
      }, hostile);
    });
    assert.equal(got, "\x1b[200~a[201~b\x1b[201~".repeat(2));
  });

  await t.step("a click reaches a program that tracks the mouse", async () => {
    const got = await record(ui, agent, { setup: "\\033[?1000h\\033[?1006h" }, async () => {
      await page.locator(".xterm-screen").click({ position: { x: 2, y: 2 } });
    });
    assert.equal(got, "\x1b[<0;1;1M\x1b[<0;1;1m");
  });

  await t.step("a question gets one answer, and none from a replay", async () => {
    const got = await record(ui, agent, { setup: "\\033[6n\\033[c" }, async () => {
      const terminal = await ui.daemon.terminal(agent.id);
      const resets = () => ui.daemon.messages.filter(({ event }) => event === "terminal.reset");
      const [before, acks] = [resets().length, ui.sent("terminal.ack").length];
      ui.daemon.send({ command: "terminal.attach", args: { terminal } });
      await eventually(() => resets().length > before && ui.sent("terminal.ack").length > acks);
    });
    assert.match(got.replaceAll("\x1b", "^"), /^\^\[1;1R\^\[\?[\d;]+c$/);
  });

  await t.step("a character that is split between two reads is drawn once", async () => {
    await ui.run(`clear; stty -echo; printf 'a\\346\\227'; read go; stty echo; printf '\\245b\\n'`);
    await ui.sees(/^a$/m);
    await page.keyboard.press("Enter");
    await ui.sees(/^a日b$/m);
  });
});

worldTest("Shift+Enter makes one two-line prompt, also in a reopened window", async (world) => {
  let ui = await openWindow(world);
  const agent = await ui.add("lines");
  for (const [first, second] of ["ab", "cd"]) {
    await ui.show("lines");
    await ui.sees(/^❯( Try .*)?$/m);
    await ui.page.keyboard.press(first);
    await ui.sees(new RegExp(`^❯ ${first}$`, "m"));
    await ui.page.keyboard.press("Shift+Enter");
    await ui.page.keyboard.press(second);
    await ui.sees(new RegExp(`^ +${second}$`, "m"));
    await ui.page.keyboard.press("Enter");
    await eventually(() => world.api.prompts().at(-1) === `${first}\n${second}`);
    await world.status(agent.id, "idle");
    if (first === "c") break;
    await ui.close();
    ui = await openWindow(world);
  }

  // Without the bracket, which the new window knows only from the redraw, this is two prompts.
  ui.desktop.boards.clipboard = "e\nf";
  await ui.chord("V");
  await ui.sees(/^❯ e\n +f$/m);
  assert.ok(ui.sent("terminal.input").some(({ data }) => atob(data) === "\x1b[200~e\rf\x1b[201~"));
});
