import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { readPng } from "./support/image.ts";
import { stageTest } from "./support/stage.ts";

const [GREEN, BLUE, RED] = ["#00ff00", "#0000ff", "#ff0000"];
const fact = (sheet, label) => sheet.facts.find((one) => one.label === label)?.text;

stageTest("an agent drives a GTK application through MCP", {}, async (stage, t) => {
  const { desktop, owner } = stage;
  const [form, agent] = await Promise.all([stage.form("form"), stage.agent()]);
  const other = await stage.form("other", { x: 600, colour: BLUE });
  let ui;

  await t.step("nothing is seen before a grant, and no means no", async () => {
    const apps = await agent.json("list_apps");
    assert.deepEqual(apps.map(({ name, access }) => [name, access]).sort(), [
      ["form", "ask"],
      ["other", "ask"],
    ]);
    await agent.refused("computer-not-granted", "screenshot");
    await agent.refused("computer-no-app", "request_access", { apps: ["none"], reason: "Why" });
    const sheet = await agent.asking(null, "request_access", { apps: ["form"], reason: "Why" });
    assert.equal(fact(sheet, "Its reason"), "Why");
    assert.match(sheet.body, /screenshots go to its model/);
    await agent.refused("computer-not-granted", "list_windows");
    ui = await agent.open("form");
    assert.deepEqual((await agent.json("list_windows")).windows.map(({ app }) => app), ["form"]);
    const foreign = Number(await desktop.run("xdotool", "getactivewindow"));
    await agent.refused("computer-not-granted", "snapshot", { window: foreign });
    await agent.refused("computer-not-granted", "type", { window: foreign, text: "x" });
  });

  await t.step("elements are used in the background", async () => {
    await agent.call("set_value", { element: ui.Name, value: "It's \\ 'Zoë'" });
    await agent.call("type", { element: ui.Name, text: " 日本語 🙂" });
    assert.equal(await form.text("Name"), "It's \\ 'Zoë' 日本語 🙂");
    await agent.call("set_value", { element: ui.Volume, value: "7" });
    await form.next("volume", { value: 7 });
    await agent.refused("computer-not-settable", "set_value", { element: ui.Save, value: "x" });
    await agent.call("click", { element: ui.Agree });
    await form.next("clicked", { name: "Agree" });
    await form.run("say('focus', isActive=window.is_active())");
    assert.equal(form.events.at(-2).isActive, false);
    assert.equal(await form.count("key"), 0);
    assert.match((await agent.references(ui.window)).snapshot, /"Name" = "It's/);
    await agent.refused("computer-no-element", "click", { element: "e9999" });
  });

  await t.step("keys in any script take a foreground turn, which is undone", async () => {
    await desktop.run("xdotool", "mousemove", 900, 700);
    await agent.call("set_value", { element: ui.Name, value: "" });
    const text = "Hi, Éé ß Привет مرحبا 日本語のテキストを入力してみます、いろはにほへと🙂";
    await desktop.press("Caps_Lock");
    await agent.call("type", { element: ui.Name, text, foreground: true });
    await desktop.press("Caps_Lock");
    assert.equal(await form.text("Name"), text);
    await agent.call("press_keys", { window: ui.window, keys: "BackSpace", repeat: 3 });
    assert.equal(await form.text("Name"), [...text].slice(0, -3).join(""));
    await agent.call("press_keys", { window: ui.window, keys: "Control+A" });
    await agent.call("type", { window: ui.window, text: "new" });
    assert.equal(await form.text("Name"), "new");
    await agent.call("click", { element: ui.Pad, count: 2 });
    await form.next("pad", { type: "2button-press" });
    assert.match(await desktop.activeTitle(), /other/);
    assert.match(await desktop.run("xdotool", "getmouselocation"), /x:900 y:700/);
    await agent.refused("computer-never-keys", "press_keys", {
      window: ui.window,
      keys: "Alt+Control+Del",
    });
  });

  await t.step("points of a screenshot are clicked, scrolled and dragged", async () => {
    const pad = (await agent.screenshot({ window: ui.window })).find(GREEN);
    const at = (x, y) => ({ point: { x: pad.left + x, y: pad.top + y } });
    // Points follow the window.
    await desktop.run("xdotool", "windowmove", "--sync", ui.window, 90, 70);
    await agent.call("click", { ...at(10, 20), button: "right" });
    await form.next("pad", { type: "button-press", x: 10, y: 20, button: 3 });
    await agent.call("scroll", { ...at(30, 30), down: 2 });
    await form.next("pad", { type: "scroll", x: 30 });
    await agent.call("drag", { from: at(5, 5), to: at(100, 40) });
    await form.next("pad", { type: "button-press", x: 5, y: 5 });
    await form.next("pad", { type: "button-release", x: 100, y: 40 });
    const region = { x: pad.left, y: pad.top, width: 50, height: 25 };
    const zoomed = readPng((await agent.call("zoom", region)).png).find(GREEN);
    assert.deepEqual([zoomed.width, zoomed.height], [200, 100]);
    await agent.refused("computer-outside", "click", { point: { x: 5000, y: 5 } });
  });

  await t.step("a Delete button asks however it is reached, and the answer is obeyed", async () => {
    const sheet = await agent.asking(null, "click", { element: ui.Delete });
    assert.equal(fact(sheet, "Control"), "Delete");
    assert.ok(readPng(fact(sheet, "On the screen")).find(RED));
    const { middle } = (await agent.screenshot({ window: ui.window })).find(RED);
    await agent.asking(null, "click", { point: middle });
    await agent.asking(null, "click", { point: middle, count: 2 });
    await agent.asking(null, "drag", { from: { point: middle }, to: { point: middle } });
    await form.run("delete.grab_focus()");
    for (const keys of ["Return", "space", "alt+d"]) {
      await agent.asking(null, "press_keys", { window: ui.window, keys });
    }
    await agent.asking(null, "type", { window: ui.window, text: " " });
    assert.equal(await form.count("clicked", "Delete"), 0);
    await agent.asking("allow", "click", { element: ui.Delete });
    await agent.asking("allow", "click", { point: middle, count: 3 });
    await agent.asking("allow", "press_keys", { window: ui.window, keys: "Return" });
    await eventually(async () => await form.count("clicked", "Delete") >= 3);
    assert.equal(await form.count("clicked", "Delete"), 3);
  });

  await t.step("setting a slider with a consequence word asks", async () => {
    await form.run("named(volume, 'Slide to pay')");
    await agent.asking(null, "set_value", { element: ui.Volume, value: "10" });
    assert.ok(!form.events.some(({ event, value }) => event === "volume" && value === 10));
  });

  await t.step("Return asks about the default button, and about a menu's chosen item", async () => {
    await form.run("send.grab_default()");
    const sheet = await agent.asking("allow", "type", { element: ui.Note, text: "a b\n" });
    assert.equal(fact(sheet, "Control"), "Send");
    await form.next("clicked", { name: "Send" });
    assert.equal(await form.text("Note"), "a b");
    const press = (keys, repeat) => agent.call("press_keys", { window: ui.window, keys, repeat });
    await agent.call("click", { element: ui.Edit });
    await press("Down", 3);
    const menu = await agent.asking(null, "press_keys", { window: ui.window, keys: "Return" });
    assert.equal(fact(menu, "Control"), "Remove all");
    const items = await agent.references(ui.window);
    await agent.asking(null, "click", { element: items["Remove all"] });
    await agent.call("click", { element: items.Undo });
    await form.next("clicked", { name: "Undo" });
  });

  await t.step(
    "a shortcut, the Delete key and a choice's arrows ask about what they do",
    async () => {
      const asks = async (keys) =>
        fact(await agent.asking(null, "press_keys", { window: ui.window, keys }), "Control");
      assert.equal(await asks("ctrl+k"), "Remove all");
      await form.run("save.grab_focus()");
      assert.equal(await asks("Delete"), "Delete");
      await form.run(
        "c, r = Gtk.Box(), Gtk.RadioButton(label='Keep'); c.add(r); c.add(Gtk.RadioButton(label='Purge', group=r)); box.add(c); c.show_all(); r.grab_focus()",
      );
      assert.equal(await asks("Down"), "Purge");
      await form.run("c.destroy()");
    },
  );

  await t.step("a button is checked under the pointer, and again for a second click", async () => {
    const relabel = (signal) =>
      form.run(`h = save.connect('${signal}', lambda *_: save.set_label('Pay'))`);
    const undo = () => form.run("save.disconnect(h); save.set_label('Save')");
    for (const [signal, count] of [["enter-notify-event", 1], ["released", 2]]) {
      await relabel(signal);
      assert.equal(
        fact(await agent.asking(null, "click", { element: ui.Save, count }), "Control"),
        "Pay",
      );
      await undo();
    }
    assert.equal(await form.count("clicked", "Pay"), 0);
  });

  await t.step("a result says only what happened", async () => {
    await form.run("name.set_text(''); name.set_max_length(3); named(volume, 'Volume')");
    assert.match(
      (await agent.call("type", { element: ui.Name, text: "abcd" })).text,
      /something else/,
    );
    await agent.refused("computer-no-effect", "type", { element: ui.Name, text: "e" });
    assert.match(
      (await agent.call("set_value", { element: ui.Volume, value: "99" })).text,
      /holds another/,
    );
    await form.run(
      "agree.set_active(False); agree.connect('toggled', lambda _: agree.set_active(False))",
    );
    await agent.refused("computer-unmoved", "click", { element: ui.Agree });
  });

  await t.step("Yes asks if its question has a consequence, and a lone OK does not", async () => {
    const show = async (buttons, label) => {
      await form.run(
        `d = Gtk.MessageDialog(title='${label}', text='Erase it?', buttons=Gtk.ButtonsType.${buttons}); d.show()`,
      );
      const window = await agent.window(({ title }) => title === label);
      return { element: (await agent.references(window, label))[label] };
    };
    const sheet = await agent.asking(null, "click", await show("YES_NO", "Yes"));
    assert.equal(fact(sheet, "Control"), "Yes: Erase it?");
    await form.run("d.destroy()");
    await agent.call("click", await show("OK", "OK"));
    await form.run("d.destroy()");
  });

  await t.step("a snapshot has the rows that a long list is scrolled to", async () => {
    await form.run([
      "rows = Gtk.ListStore(str); [rows.append([f'Row {n}']) for n in range(700)]",
      "view = Gtk.TreeView(model=rows)",
      "view.append_column(Gtk.TreeViewColumn('Title', Gtk.CellRendererText(), text=0))",
      "d = Gtk.Window(title='Rows', default_height=150, child=Gtk.ScrolledWindow(child=view))",
      "d.show_all(); view.scroll_to_cell(650, None, True, 0.5, 0)",
    ].join("; "));
    const window = await agent.window(({ title }) => title === "Rows");
    assert.match((await agent.references(window, "Row 650")).snapshot, /header "Title"/);
    await form.run("d.destroy()");
  });

  await t.step("a terminal inside an app is in no screenshot", async () => {
    await form.run("pad.get_accessible().set_role(Atk.Role.TERMINAL)");
    const { text, png } = await agent.call("screenshot", { window: ui.window });
    assert.match(text, /A terminal is left grey/);
    assert.deepEqual([readPng(png).find(GREEN), Boolean(readPng(png).find(RED))], [null, true]);
    await form.run("pad.get_accessible().set_role(Atk.Role.PANEL)");
  });

  await t.step("a control that changes while the owner thinks is not used", async () => {
    const refused = agent.refused("computer-changed", "click", { element: ui.Delete });
    await owner.nextSheet();
    await form.run("delete.set_label('Delete everything')");
    await Promise.all([owner.answer("allow"), refused]);
    assert.equal(await form.count("clicked", "Delete everything"), 0);
  });

  await t.step("a cancelled call withdraws its sheet", async () => {
    const cancel = new AbortController();
    const call = agent.call("click", { element: ui.Delete }, { signal: cancel.signal });
    await owner.nextSheet();
    cancel.abort();
    await assert.rejects(call);
    await owner.until(() => owner.state.sheets.length === 0);
  });

  await t.step("a password field takes nothing, also when the focus moves mid-text", async () => {
    const secure = (name, args) => agent.refused("computer-secure", name, args);
    await secure("type", { element: ui.Password, text: "x" });
    await secure("set_value", { element: ui.Password, value: "x" });
    await secure("click", { element: ui.Password, button: "right" });
    await secure("type", { element: ui.Code, text: "123456", foreground: true });
    assert.equal(await form.text("Code"), "1234");
    await secure("press_keys", { window: ui.window, keys: "ctrl+v" });
    await secure("press_keys", { window: ui.window, keys: "shift+Insert" });
    await agent.call("click", { element: ui.Edit });
    await secure("click", { element: (await agent.references(ui.window)).Paste });
    await agent.call("press_keys", { window: ui.window, keys: "Escape" });
    await agent.call("press_keys", { window: ui.window, keys: "shift+Tab" });
    await secure("type", { window: ui.window, text: "\tsecret" });
    assert.equal(await form.count("text", "Password"), 0);
    await form.run("password.set_text('hunter2')");
    assert.match((await agent.references(ui.window)).snapshot, /"Password" (focused )?secure\n/);
  });

  await t.step("a terminal and Pond are never granted, whatever their titles", async () => {
    stage.start("xterm", [
      "-T",
      "Calculator",
      "-name",
      "calc",
      "-class",
      "Calc",
      "-geometry",
      "+900+500",
    ]);
    await stage.form("pond-app", { x: 900, colour: BLUE });
    const never = async () =>
      (await agent.json("list_apps")).filter(({ access }) => access === "never");
    await eventually(async () => (await never()).length === 2);
    for (const app of ["xterm", "pond-app"]) {
      await agent.refused("computer-never-app", "request_access", {
        apps: ["other", app],
        reason: "?",
      });
    }
    assert.equal(owner.state.sheets.length, 0);
  });

  await t.step(
    "another app's window is in no capture, and a point under it is refused",
    async () => {
      await other.run("window.move(90, 70); window.present()");
      await eventually(() => desktop.pointsOf(GREEN).length < 5000);
      const display = await agent.screenshot();
      assert.equal(display.find(BLUE), null);
      const point = display.find(GREEN).middle;
      await agent.refused("computer-covered", "click", { point });
      await agent.call("click", { point, foreground: true });
      await form.next("pad", { type: "button-press", button: 1 });
      await eventually(() => desktop.pointsOf(GREEN).length < 5000);
      await other.run("window.set_keep_above(True)");
      await agent.refused("computer-covered", "click", { element: ui.Pad });
      assert.equal(await other.count("pad"), 0);
    },
  );

  await t.step("the window gets a face and a frame, and the display an outline", async () => {
    await owner.until(() => owner.agent(agent.id).driving?.frame);
    const frame = readPng((await owner.call("computer.frame", { id: agent.id })).png);
    assert.equal(frame.find(BLUE), null);
    assert.deepEqual(desktop.pointsOf("#5fcfbf").at(-1), { x: 1279, y: 799 });
    assert.equal((await agent.screenshot()).find("#5fcfbf"), null);
    await agent.call("release");
    await owner.until(() => owner.agent(agent.id).driving === null);
    assert.deepEqual(await owner.call("computer.frame", { id: agent.id }), { png: null });
    assert.equal(desktop.pointsOf("#5fcfbf").length, 0);
  });

  await t.step("no text from the screen reaches the feed", async () => {
    assert.doesNotMatch(JSON.stringify(await owner.call("feed.list")), /Secret title|Delete|Zoë/);
  });
});

stageTest(
  "scaled, frozen and web windows",
  { screen: "3200x1200" },
  async (stage, t) => {
    const { desktop } = stage;
    await desktop.run("xrandr", "--setmonitor", "left", "800/200x600/150+0+0", "screen");
    await desktop.run("xrandr", "--setmonitor", "right", "2400/600x1200/300+800+0", "none");
    const agent = await stage.agent();

    await t.step(
      "points are right in a shrunken picture of a doubled app on a second display",
      async () => {
        const form = await stage.form("large", { x: 700, y: 50, env: { GDK_SCALE: "2" } });
        const ui = await agent.open("large");
        const { displays, windows: [{ display }] } = await agent.json("list_windows");
        assert.deepEqual([displays.length, displays[display - 1].width], [2, 2400]);
        const picture = await agent.screenshot({ display });
        assert.ok(picture.width < 1568);
        await agent.call("click", { point: picture.find(GREEN).middle });
        const { x, y } = await form.next("pad", { type: "button-press" });
        assert.ok(Math.abs(x - 120) <= 2 && Math.abs(y - 30) <= 2, `${x}, ${y}`);
        await agent.call("click", { element: ui.Pad });
        await form.next("pad", { type: "button-press", y: 30 });
        await agent.asking(null, "click", { point: picture.find(RED).middle });
        assert.deepEqual(desktop.pointsOf("#5fcfbf")[0], { x: 800, y: 0 });
        await agent.refused("computer-no-such-display", "screenshot", { display: 3 });
      },
    );

    await t.step(
      "the first capture of a frozen window holds nothing of what covers it",
      async () => {
        const frozen = await stage.form("frozen", { env: { NO_AT_BRIDGE: "1" } });
        await agent.asking("allow", "request_access", { apps: ["frozen"], reason: "To test it" });
        const { window } = (await agent.json("list_windows")).windows[0];
        await stage.form("cover", { colour: BLUE });
        await eventually(() => desktop.pointsOf(BLUE).length > 0);
        Deno.kill(frozen.child.pid, "SIGSTOP");
        const { text, png } = await agent.call("screenshot", { window });
        assert.match(text, /did not answer in time/);
        const first = readPng(png);
        assert.equal(first.find(BLUE), null);
        assert.equal(first.find("#404040").height, first.height);
        Deno.kill(frozen.child.pid, "SIGCONT");
        await eventually(async () => (await agent.screenshot({ window })).find(GREEN));
      },
    );

    await t.step("a web view's fields and buttons are guarded like any other", async () => {
      const page = await stage.form("page", { source: "page.py" });
      const { window } = await agent.open("page");
      const ui = await eventually(() => agent.references(window).then((ui) => ui.Buy && ui));
      await agent.call("set_value", { element: ui.User, value: "Zoë" });
      await page.next("title", { text: "Zoë" });
      await agent.refused("computer-secure", "type", { window, text: "\tsecret" });
      const sheet = await agent.asking("allow", "type", { element: ui.User, text: "\n" });
      assert.equal(fact(sheet, "Control"), "Buy");
      await page.next("title", { text: "bought with no password" });
      await agent.call("click", { element: ui.Save });
      await page.next("title", { text: "saved" });
    });
  },
);
