import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { openWindow, SHOWN_TERMINAL } from "./browser.ts";

/** Long enough to wrap in a narrow window and not in a wide one. */
const lines = (first, last) => `seq -f 'line %g ${"x".repeat(90)}' ${first} ${last}`;

async function topRow(ui) {
  return /^line \d+/.exec((await ui.rows())[0])?.[0];
}

async function assertSizeMatches(ui) {
  const mark = crypto.randomUUID().slice(0, 6);
  await ui.run(`clear; echo ${mark} $(stty size); printf "%$(stty size | cut -d' ' -f2)s+\\n" '|'`);
  const [, rows, cols] = await ui.sees(new RegExp(`^${mark} (\\d+) (\\d+)\\n +\\|\\n\\+$`, "m"));
  const drawn = await ui.rows();
  assert.equal(drawn.length, Number(rows));
  assert.equal(drawn.find((row) => row.endsWith(" |")).length, Number(cols));
}

worldTest("the view stays where the user put it", { claude: PLAIN_SHELL }, async (world, t) => {
  const ui = await openWindow(world);
  const { page } = ui;
  const log = await ui.add("log");
  const others = ["b", "c", "d", "e", "f", "g", "h"];
  await Promise.all(others.map((title) => ui.add(title)));
  await ui.show("log");
  await ui.run(`${lines(1, 600)}; read go; ${lines(601, 900)}`);
  await ui.sees(/line 600 /);
  for (let pages = 0; pages < 5; pages++) await page.keyboard.press("Shift+PageUp");
  await page.getByRole("button", { name: "Latest output" }).waitFor();
  await ui.flush();
  const top = await topRow(ui);
  const staysAtTop = () => eventually(async () => await topRow(ui) === top, `${top} at the top`);

  await t.step("through output, a switch of agent and a resize", async () => {
    await ui.runIn(log.id, "");
    await eventually(async () => (await world.screen(log.id)).includes("line 900 "));
    await staysAtTop();
    await ui.show("b");
    await page.setViewportSize({ width: 860, height: 560 });
    await ui.show("log");
    await ui.sees(/^x+$/m);
    await staysAtTop();
    await page.setViewportSize({ width: 1300, height: 700 });
    await eventually(async () => !(await ui.rows()).some((row) => /^x+$/.test(row)));
    await staysAtTop();
  });

  await t.step("when the window lets go of the terminal to bound its memory", async () => {
    for (const title of others) await ui.show(title);
    const terminal = await ui.daemon.terminal(log.id);
    await eventually(() => ui.sent("terminal.detach").some((args) => args.terminal === terminal));
    await ui.show("log");
    await staysAtTop();
  });

  await t.step("find scrolls to a match in the history", async () => {
    await ui.chord("F");
    await page.keyboard.type("line 17 ");
    await page.getByRole("search").getByText("1 of 1").waitFor();
    await ui.sees(/^line 17 /m);
    await page.keyboard.press("Escape");
    await ui.chord("C");
    await eventually(() => ui.desktop.boards.clipboard === "line 17 ");
    await page.getByRole("button", { name: "Latest output" }).click();
    await ui.sees(/line 900 /);
  });

  await t.step(
    "the program has the size that is drawn, and never that of a hidden pane",
    async () => {
      await assertSizeMatches(ui);
      await ui.command("go to settings");
      await page.setViewportSize({ width: 1000, height: 640 });
      const sent = ui.sent("terminal.resize").length;
      await ui.button("Larger text").click();
      await page.getByText("14", { exact: true }).waitFor();
      assert.equal(ui.sent("terminal.resize").length, sent);
      await ui.show("log");
      await assertSizeMatches(ui);
      for (const { cols, rows } of ui.sent("terminal.resize")) assert.ok(cols > 40 && rows > 10);
    },
  );

  await t.step("a flood ends on its last line", async () => {
    await ui.run("seq 1 600000; echo flood$((1 + 1))");
    await ui.sees(/^600000\nflood2$/m);
  });

  const terminal = await ui.daemon.terminal(log.id);
  const sent = (command) => ui.sent(command).filter((args) => args.terminal === terminal);
  /** Prints more than the window follows out of sight, and comes back to a short redraw. */
  async function returnToFlood(mark, then = ":") {
    const before = sent("terminal.detach").length;
    await ui.show("b");
    await ui.runIn(log.id, `seq 1 50000; echo ${mark}; ${then}`);
    await eventually(() => sent("terminal.detach").length > before);
    await eventually(async () => (await world.screen(log.id)).includes(`50000\n${mark}`));
    await ui.show("log");
    await ui.sees(new RegExp(`^50000\\n${mark}$`, "m"));
    await ui.flush();
    assert.equal(sent("terminal.attach").at(-1).history, false);
  }
  async function copied() {
    ui.desktop.boards.clipboard = "";
    await ui.chord("C");
    return await eventually(() => ui.desktop.boards.clipboard);
  }

  await t.step("a hidden flood is not followed, and find still sees its history", async () => {
    await returnToFlood("hidden");
    await ui.chord("F");
    await page.keyboard.insertText("41234");
    await page.getByRole("search").getByText("1 of 1").waitFor();
    await ui.sees(/^41234$/m);
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Latest output" }).click();
    await ui.sees(/^hidden$/m);
  });

  await t.step("select all has every line once, though output flows meanwhile", async () => {
    const drip = "for n in $(seq 50001 50080); do echo $n; sleep 0.005; done";
    await returnToFlood("all", `read go; ${drip}`);
    await ui.runIn(log.id, "");
    for (const shown of [/^500(?!00)\d\d$/m, /^50080\n\$$/m]) {
      await ui.sees(shown);
      await ui.chord("A");
      const numbers = (await copied()).match(/^\d{5}$/gm).map(Number);
      assert.ok(numbers.length >= 10_000);
      assert.equal(numbers.find((number, i) => number !== numbers[0] + i), undefined);
    }
  });

  await t.step("the view and a drag stay on their rows as history comes", async () => {
    await returnToFlood("drag");
    const rows = await ui.rows();
    const top = Number(rows[0]);
    const box = await page.locator(`${SHOWN_TERMINAL} .xterm-screen`).boundingBox();
    await page.mouse.move(box.x + 200, box.y + 6);
    await page.mouse.down();
    const whole = () => ui.sent("terminal.ack").filter(({ bytes }) => bytes > 65_536).length;
    const before = whole();
    await page.mouse.wheel(0, -100);
    await eventually(() => whole() > before);
    await ui.flush();
    const first = Number((await ui.rows())[0]);
    assert.ok(first < top && first > top - rows.length, `${first} is a little above ${top}`);
    await page.mouse.move(box.x + 1, box.y + 6);
    await page.mouse.up();
    const between = Array.from({ length: top - first + 1 }, (_, i) => first + i);
    assert.equal(await copied(), between.join("\n"));
    await page.getByRole("button", { name: "Latest output" }).click();
    await ui.sees(/^drag$/m);
  });

  await t.step("a taller pane is filled from the history", async () => {
    await returnToFlood("tall");
    await page.setViewportSize({ width: 1000, height: 2400 });
    await eventually(async () => {
      const rows = await ui.rows();
      return rows.length > 120 && rows.at(-1) === "$" && rows[0] === `${50003 - rows.length}`;
    });
    await page.setViewportSize({ width: 1000, height: 640 });
    await eventually(async () => (await ui.rows()).length < 50);
  });

  await t.step("each agent has only its own text and keys, as terminals change hands", async () => {
    for (const title of others) {
      await ui.show(title);
      await ui.run(`echo own-$((0))${title}`);
      await ui.sees(new RegExp(`^own-0${title}$`, "m"));
    }
    for (const title of others) {
      await ui.show(title);
      await ui.sees(new RegExp(`^own-0${title}$`, "m"));
      assert.deepEqual((await ui.rows()).filter((row) => /^(own|tall)/.test(row)), [
        `own-0${title}`,
      ]);
    }
  });

  await t.step("only the terminal in view can be reached, and a menu returns to it", async () => {
    const fields = page.getByRole("textbox", { name: "Terminal input" });
    assert.ok(await page.locator(".xterm textarea").count() > 1);
    assert.equal(await fields.count(), 1);
    assert.equal(await page.locator('.xterm textarea[tabindex="0"]').count(), 1);
    const shown = page.locator(SHOWN_TERMINAL);
    await shown.click({ button: "right" });
    await shown.locator(".xterm-cursor-outline").waitFor();
    await page.keyboard.press("Escape");
    await shown.locator("textarea:focus").waitFor({ state: "attached" });
    await shown.locator(".xterm-focus .xterm-cursor-block").waitFor();
    const ligatures = (rows) => getComputedStyle(rows).fontVariantLigatures;
    assert.equal(await shown.locator(".xterm-rows").evaluate(ligatures), "none");
  });
});

worldTest("nothing of one agent stays for the next", { claude: PLAIN_SHELL }, async (world, t) => {
  const ui = await openWindow(world);
  const { page } = ui;
  const [one, two] = await Promise.all([ui.add("one"), ui.add("two")]);
  const shown = page.locator(SHOWN_TERMINAL);
  const resize = async (height) => {
    const before = ui.sent("terminal.resize").length;
    await page.setViewportSize({ width: 1200, height });
    await eventually(() => ui.sent("terminal.resize").length > before);
    await ui.flush();
  };

  await t.step("a hidden terminal stays out of sight when the window shrinks", async () => {
    await page.setViewportSize({ width: 1200, height: 1800 });
    await ui.show("two");
    await ui.sees(/^\$$/m);
    await ui.show("one");
    await resize(500);
    const { x, y } = await shown.boundingBox();
    const layers = await page.evaluate(
      ([x, y]) => document.elementsFromPoint(x, y).filter((at) => at.shadowRoot).length,
      [x + 20, y + 20],
    );
    assert.equal(layers, 1);
  });

  await t.step("a selection that was cleared does not come back with a resize", async () => {
    const selection = shown.locator(".xterm-selection > div");
    await ui.chord("A");
    await selection.first().waitFor({ state: "attached" });
    await ui.run("");
    await selection.first().waitFor({ state: "detached" });
    await shown.locator(".xterm-selection").evaluate((layer) => {
      globalThis.wasDrawn = false;
      new MutationObserver(() => globalThis.wasDrawn = true).observe(layer, { childList: true });
    });
    await resize(760);
    assert.equal(await page.evaluate("wasDrawn"), false);
  });

  await t.step("a button of the header lets go of the keyboard", async () => {
    await ui.show("two");
    await page.getByRole("tab", { name: "Run" }).click();
    await ui.show("one");
    ui.dropped.add("agent.stop");
    await ui.button("Stop").focus();
    await ui.chord("ArrowDown");
    await page.getByRole("tabpanel", { name: "Run" }).waitFor();
    await page.keyboard.press("Enter");
    await ui.flush();
    assert.deepEqual(ui.sent("agent.stop"), []);
  });

  await t.step("a screen reader is not read what was printed out of sight", async () => {
    await ui.chord("Comma");
    await page.getByRole("switch", { name: "Assistive tools" }).click();
    await ui.grant("Allow assistive tools");
    await ui.show("one");
    await ui.row("two").click();
    await page.getByRole("tab", { name: "Claude" }).click();
    await ui.runIn(one.id, "echo unseen$((1 + 1))");
    await eventually(async () => (await world.screen(one.id)).includes("unseen2"));
    await ui.show("one");
    await shown.getByRole("listitem").getByText("unseen2").waitFor({ state: "attached" });
    assert.doesNotMatch(await shown.locator(".live-region").textContent(), /unseen/);
    await ui.runIn(one.id, "echo seen$((1 + 2))");
    await shown.locator(".live-region", { hasText: "seen3" }).waitFor({ state: "attached" });
  });

  await t.step("a screen reader has the whole history of a terminal that is redrawn", async () => {
    await ui.show("two");
    const before = ui.sent("terminal.detach").length;
    await ui.runIn(one.id, "seq 1 50000; echo read$((1 + 1))");
    await eventually(() => ui.sent("terminal.detach").length > before);
    await eventually(async () => (await world.screen(one.id)).includes("read2"));
    await ui.show("one");
    const row = shown.getByRole("listitem").getByText("read2");
    assert.ok(Number(await row.getAttribute("aria-setsize")) > 10_000);
  });

  await t.step("a dialog goes with its agent, and the page gets the keyboard", async () => {
    await ui.row("two").click({ button: "right" });
    await page.getByRole("menuitem", { name: "Rename" }).click();
    await page.getByRole("dialog", { name: "Rename agent" }).waitFor();
    ui.daemon.send({ command: "agent.delete", args: { id: two.id } });
    await ui.grant("Delete");
    await ui.row("two").waitFor({ state: "detached" });
    await ui.show("one");
  });
});

worldTest("a terminal reaches out only when asked", { claude: PLAIN_SHELL }, async (world, t) => {
  const ui = await openWindow(world);
  const { page, desktop } = ui;
  const agent = await ui.add("links");
  const copy = (text) => `printf '\\033]52;c;${btoa(text)}\\007copied %s\\n' ${text.length}`;
  await ui.show("links");

  await t.step("a program copies after a key in its terminal, and not before", async () => {
    await ui.runIn(agent.id, copy("unasked"));
    await ui.sees(/copied 7/);
    assert.equal(desktop.boards.clipboard, "");
    await ui.run(`while :; do read go; ${copy("asked")}; [ "$go" ] && break; done`);
    await eventually(async () => {
      await page.keyboard.press("Enter");
      return desktop.boards.clipboard === "asked";
    });
    await ui.run("stop");
  });

  await t.step("a link shows its real address, and opens on a modified click", async () => {
    // The daemon would start the user's real browser.
    ui.dropped.add("link.open");
    await ui.run(
      `clear; printf '\\033]8;;https://real.invalid/\\033\\\\docs\\033]8;;\\033\\\\\\nhttps://plain.invalid/a\\n'`,
    );
    await ui.sees(/^docs\nhttps:..plain/m);
    const screen = page.locator(".xterm-screen");
    for (const [y, url] of [[8, "https://real.invalid/"], [24, "https://plain.invalid/a"]]) {
      const position = { x: 12, y };
      await screen.hover({ position });
      await page.locator(".link-hint").getByText(url).waitFor();
      await screen.click({ position });
      await screen.click({ position: { x: 20, y }, modifiers: ["ControlOrMeta"] });
      await eventually(() => ui.sent("link.open").at(-1)?.url === url);
    }
    assert.equal(ui.sent("link.open").length, 2);
    assert.equal(page.url(), "about:blank");
  });

  await t.step("erasing up to the last cell clears the screen, and output goes on", async () => {
    for (const [i, erase] of ["1J", "?1J"].entries()) {
      await ui.run(`printf '\\033[3J\\033[999;999H\\033[${erase}\\033[Hwiped%s\\n' ${i}`);
      await ui.sees(new RegExp(`^wiped${i}\\n\\$\\n+$`));
    }
  });

  await t.step("the page runs no other script and makes no request", async () => {
    const outcome = await page.evaluate(async (url) => {
      const script = document.createElement("script");
      script.textContent = "globalThis.injected = true";
      document.body.append(script);
      const refused = new Promise((resolve) =>
        addEventListener("securitypolicyviolation", (event) => {
          if (event.effectiveDirective === "connect-src") resolve(true);
        })
      );
      const fetched = fetch(url, { mode: "no-cors" }).then(() => false, () => refused);
      return { injected: "injected" in globalThis, refused: await fetched };
    }, world.api.url);
    assert.deepEqual(outcome, { injected: false, refused: true });
  });
});

/** How many pixels of the terminal, as it is on the screen, have exactly this colour. */
async function pixelsOf(ui, colour) {
  const png = await ui.page.locator(SHOWN_TERMINAL).screenshot();
  return ui.page.evaluate(async ([png, colour]) => {
    const bytes = Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0));
    const picture = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    context.drawImage(picture, 0, 0);
    const { data } = context.getImageData(0, 0, picture.width, picture.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (colour.every((value, channel) => data[at + channel] === value)) count++;
    }
    return count;
  }, [png.toString("base64"), colour]);
}

worldTest("WebGL draws only when it is chosen", { claude: PLAIN_SHELL }, async (world) => {
  const ui = await openWindow(world, { accelerated: true });
  await ui.add("drawn");
  await ui.show("drawn");
  await ui.sees(/^\$$/m);
  const choose = (webgl) => ui.daemon.send({ command: "preferences.set", args: { webgl } });
  choose(true);
  await eventually(async () => (await ui.rows()).length === 0);
  const draws = async (colour) => {
    assert.equal(await pixelsOf(ui, colour), 0);
    await ui.run(`printf '\\033[48;2;${colour.join(";")}m%20s\\033[m\\n'`);
    await eventually(async () => await pixelsOf(ui, colour) > 1000, `a bar in ${colour}`);
    // With no rows of text in the page, only the canvas can have drawn it.
    assert.deepEqual(await ui.rows(), []);
  };
  await draws([200, 0, 100]);
  await ui.command("go to pond");
  await ui.show("drawn");
  await eventually(async () => await pixelsOf(ui, [200, 0, 100]) > 1000, "the first bar again");
  await draws([0, 120, 200]);
  choose(false);
  await ui.sees(/printf/);
});
