/** Every toolkit must pass the same steps, with nothing set but what an agent's terminal has. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { brokenRules } from "../../helper/desktop/conformance.ts";
import { openX11 } from "../../helper/desktop/linux/desktop.ts";
import { findAll } from "../../helper/desktop/tree.ts";
import { centre } from "../../helper/geometry.ts";
import { eventually } from "../support/waiting.ts";
import { readPng } from "./support/image.ts";
import { stageTest } from "./support/stage.ts";
import { startAs, startEditor, TOOLKITS } from "./support/toolkits.ts";

const [GREEN, BLUE, RED] = ["#00ff00", "#0000ff", "#ff0000"];
const TEXT = "Zoë Ångström 日本語のテキスト🙂";
const CONTROLS = ["File", "Name", "Body", "Save", "Delete", "Password"];
const fact = (sheet, label) => sheet.facts.find((one) => one.label === label)?.text;

stageTest("computer use in six toolkits", {}, async (stage, t) => {
  const { desktop } = stage;
  // The user's own window fills the screen, and has the keyboard.
  const [mine, agent] = await Promise.all([
    stage.form("mine", { x: 0, y: 0, colour: BLUE }),
    stage.agent(),
  ]);
  await mine.run("window.resize(1280, 800)");
  const x11 = openX11(stage.world.env);
  const own = await eventually(() => x11.windows().find(({ bounds }) => bounds.width >= 1270));
  const activate = (id) => desktop.run("xdotool", "windowactivate", "--sync", id);

  const openPopup = () =>
    x11.windows().find(({ isMenu, pid }) => isMenu && pid !== stage.helperPid());

  const says = async (name, args) => (await agent.call(name, args)).text;
  const asks = async (label, name, args) => {
    const sheet = await agent.asking(null, name, args);
    assert.match(fact(sheet, "Control") ?? sheet.title, new RegExp(`^${label}`));
    return sheet;
  };
  /** A colour's place in a new picture of the window, once it has been drawn. */
  const at = async (window, colour) => {
    const box = await eventually(
      async () => (await agent.screenshot({ window })).find(colour),
      colour,
    );
    // Near the edge, which is padding and has no label under it.
    return { point: { x: box.left + 4, y: box.middle.y }, foreground: true };
  };
  /** As a click on a sheet would, this closes any menu. */
  const clickElsewhere = async () => {
    await desktop.click({ x: 1270, y: 790 });
    await eventually(() => !openPopup());
  };

  /** Covers the app before Pond has ever captured it. */
  async function captureCovered(app) {
    await eventually(() => desktop.pointsOf(GREEN).length > 5000);
    await agent.grant(app);
    const window = await agent.window((one) => one.app === app && !one.popup);
    await activate(own.id);
    await eventually(() => desktop.pointsOf(GREEN).length === 0);
    await eventually(async () => {
      const taken = await agent.screenshot({ window });
      assert.equal(taken.find(BLUE), null);
      return taken.find(GREEN) && taken.find(RED);
    });
    assert.equal(await desktop.activeTitle(), own.title);
    await activate(window);
    await eventually(() => desktop.pointsOf(GREEN).length > 5000);
    await activate(own.id);
    return window;
  }

  for (const [name, toolkit] of Object.entries(TOOLKITS).filter(([name]) => name !== "Tk")) {
    await t.step(name, async () => {
      await using editor = startEditor(stage, agent, toolkit);
      const window = await captureCovered(toolkit.app);
      // A page is described a part at a time.
      const inPage = toolkit.isWeb ? ["Buy now", "Pay now", "Code", "Shell"] : [];
      const ui = await agent.references(window, ...CONTROLS, ...inPage);
      assert.deepEqual(await brokenRules(x11, x11.windows().find(({ id }) => id === window)), []);

      assert.equal(await says("set_value", { element: ui.Name, value: "Été" }), "Set.");
      assert.equal(await says("type", { element: ui.Name, text: TEXT }), "Typed.");
      assert.equal(await says("type", { element: ui.Body, text: `${TEXT}\nend` }), "Typed.");
      await eventually(async () => await desktop.activeTitle() === own.title);

      const sheet = await asks("Delete", "click", { element: ui.Delete });
      assert.ok(readPng(fact(sheet, "On the screen")).find(RED));
      await asks("Delete", "click", await at(window, RED));
      await asks("Delete", "type", { window, text: "\t\t " });
      await agent.asking("allow", "press_keys", { window, keys: "space" });
      await editor.next("clicked", { name: "Delete" });

      await agent.refused("computer-secure", "type", { window, text: "\tsecret" });
      await agent.refused("computer-secure", "set_value", { element: ui.Password, value: "x" });
      if (toolkit.isWeb) await usePage(window, ui);
      await agent.call("click", { element: ui.Save });
      assert.equal(await editor.saved(), `Été${TEXT}|${TEXT}\nend|`);

      const openMenu = async () => {
        await agent.call("click", { element: ui.File });
        return agent.references(window, "Ask", "Remove all");
      };
      const element = (await openMenu())["Remove all"];
      await agent.asking("allow", "click", { element }, clickElsewhere);
      await editor.next("clicked", { name: "Remove all" });
      await eventually(async () =>
        !(await agent.references(window)).snapshot.includes("Remove all")
      );

      await agent.call("click", { element: (await openMenu()).Ask });
      const asking = toolkit.isWeb ? window : await agent.window(({ title }) => title === "Ask");
      const dialog = await agent.references(asking, "Keep", "Erase");
      const button = (label) => ({ element: dialog[label] ?? dialog[`${label} ${label}`] });
      if (!toolkit.isWeb) await agent.refused("computer-blocked", "click", { element: ui.Save });
      await asks("Erase", "click", button("Erase"));
      await agent.call("click", button("Keep"));
      await editor.next("clicked", { name: "Keep" });
      const clicks = editor.events.filter(({ event }) => event === "clicked");
      assert.deepEqual(clicks.map(({ name }) => name), ["Delete", "Remove all", "Keep"]);
    });
  }

  async function usePage(window, ui) {
    assert.match(ui.snapshot, /"Buy now"/);
    await agent.refused("computer-secure", "type", { element: ui.Code, text: "123456" });
    await agent.refused("computer-never-app", "type", { element: ui.Shell, text: "ls" });
    // An answer about what cannot be read covers nothing that can.
    const blind = await agent.asking("allow", "click", await at(window, "#ffff00"));
    assert.match(blind.title, /cannot check/);
    await asks("Buy now", "click", await at(window, "#ff00ff"));
    await asks("Pay now", "click", await at(window, "#00ffff"));
    await asks("Place order", "click", await at(window, "#ff8800"));
  }

  await t.step("Tk, which describes nothing, costs one answer", async () => {
    await using editor = startEditor(stage, agent, TOOLKITS.Tk);
    const window = await captureCovered("tk");
    await agent.refused("computer-no-tree", "snapshot", { window });
    await agent.asking(null, "type", { window, text: "no" });
    const sheet = await agent.asking("allow", "type", { window, text: TEXT });
    assert.match(sheet.body, /ACCESSIBILITY_ENABLED=1.*password field/);
    await agent.call("click", await at(window, "#ffffee"));
    assert.match(await says("type", { window, text: "a\nb" }), /could not read back/);
    await agent.call("click", await at(window, "#0080ff"));
    assert.equal(await editor.saved(), `${TEXT}|a\nb|`);
    await agent.call("click", await at(window, RED));
    await editor.next("clicked", { name: "Delete" });
    await agent.call("press_keys", { window, keys: "alt+f" });
    await agent.call("click", await at(window, "#ff00ff"));
    await agent.call(
      "click",
      await at(await agent.window(({ title }) => title === "Ask"), "#ff00ff"),
    );
    await editor.next("clicked", { name: "Keep" });
  });

  /** Where an item is in a picture of the open menu, which GTK may still move. */
  async function inMenu(label) {
    const { id, point } = await eventually(async () => {
      const popup = openPopup();
      const menu = popup && await x11.tree(popup);
      const isIt = ({ role, name }) => role === "menuitem" && name.startsWith(label);
      const [item] = menu ? await findAll(menu, isIt) : [];
      const bounds = await item?.element.bounds(menu);
      const { x, y } = bounds ? centre(bounds) : {};
      return bounds && { id: popup.id, point: { x: x - popup.bounds.x, y: y - popup.bounds.y } };
    }, label);
    await agent.screenshot({ window: id });
    return { point };
  }

  await t.step("GNOME Text Editor's menus and file dialog are guarded", async () => {
    await using editor = startAs(stage, agent, (folder) => {
      for (let count = 10; count < 50; count++) {
        Deno.writeTextFileSync(`${folder}/${count}.txt`, "old");
      }
      // With no graphics card, GTK's usual renderer and its animations take seconds for each step.
      stage.world.write(`${folder}/gtk-4.0/settings.ini`, "[Settings]\ngtk-enable-animations=0\n");
      return ["env", "GSK_RENDERER=cairo", "gnome-text-editor", "--standalone", "10.txt"];
    });
    const has = (count) => existsSync(`${editor.folder}/${count}.txt`);
    await agent.grant("gnome-text-editor");
    const window = await agent.window(({ title }) => title.startsWith("10.txt"));
    const { snapshot } = await agent.references(window, "old");
    const [, element] = snapshot.match(/(e\d+) textfield .*"old"/);
    await agent.call("set_value", {
      element,
      value: "Under the pointer, all is selected. ".repeat(60),
    });
    await agent.call("press_keys", { window, keys: "ctrl+a" });
    await agent.call("click", { element, button: "right" });
    assert.equal(
      fact(await agent.asking("allow", "click", await inMenu("Delete")), "Control"),
      "Delete",
    );
    await agent.call("type", { element, text: TEXT });
    await agent.call("press_keys", { window, keys: "ctrl+s" });
    await eventually(() => Deno.readTextFileSync(`${editor.folder}/10.txt`) === `${TEXT}\n`);

    await agent.call("press_keys", { window, keys: "ctrl+shift+s" });
    const dialog = await agent.window(({ title }) => title === "Save As");
    assert.doesNotMatch((await agent.references(dialog, "Cancel")).snapshot, /New tab/);
    // GTK 4 does not describe the rows of its file list, and reads the folder in its own time.
    const { width, height } = await eventually(async () => {
      const taken = await agent.screenshot({ window: dialog });
      const dates = { x: taken.width - 100, y: taken.height >> 1, width: 80, height: 30 };
      return taken.hasInk(dates) && taken;
    });
    const row = { point: { x: width / 2, y: height / 2 }, button: "right", foreground: true };
    assert.match((await agent.asking("allow", "click", row)).title, /cannot check/);
    await asks("Move to Trash", "click", await inMenu("Move to Trash"));
    assert.ok(Array.from({ length: 40 }, (_, index) => index + 10).every(has));
  });

  await t.step("FeatherPad saves the exact text, through its menu and its dialog", async () => {
    await using editor = startAs(stage, agent, () => ["featherpad", "--standalone"]);
    await agent.grant("featherpad");
    const window = await agent.window(({ app }) => app === "featherpad");
    const ui = await agent.references(window, "File");
    await activate(own.id);
    const [, element] = ui.snapshot.match(/(e\d+) textfield/);
    assert.equal(await says("type", { element, text: TEXT }), "Typed.");
    assert.equal(await says("type", { element, text: "\nabc" }), "Typed.");
    assert.equal(await says("press_keys", { window, keys: "alt+f" }), "Pressed. A menu is open.");
    await agent.call("click", await inMenu("Save As"));
    const dialog = await agent.window(({ title }) => title.startsWith("Save as"));
    const [, name] = (await agent.references(dialog, "File name")).snapshot.match(
      /(e\d+) textfield/,
    );
    await agent.call("set_value", { element: name, value: `${editor.folder}/new` });
    await agent.call("click", { element: (await agent.references(dialog)).Save });
    await eventually(() =>
      existsSync(`${editor.folder}/new`) && Deno.statSync(`${editor.folder}/new`).size
    );
    assert.equal(Deno.readTextFileSync(`${editor.folder}/new`).trimEnd(), `${TEXT}\nabc`);
  });
});
