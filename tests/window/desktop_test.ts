import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { eventually, isAlive } from "../support/waiting.ts";
import { PLAIN_SHELL } from "../support/world.ts";
import {
  answerRead,
  closeWindow,
  colour,
  dimmed,
  drawn,
  onScreen,
  openWindow,
  titled,
  windowTest,
} from "./real_window.ts";

const TITLE = `Tom & "Jerry" <b>`;

/** The TCP ports on which a process listens. */
function listeningPorts(pid) {
  const link = (name) => {
    try {
      return Deno.readLinkSync(`/proc/${pid}/fd/${name}`);
    } catch {
      return "";
    }
  };
  const own = [...Deno.readDirSync(`/proc/${pid}/fd`)].map(({ name }) => link(name));
  return ["tcp", "tcp6"].map((table) => `/proc/${pid}/net/${table}`).filter(existsSync)
    .flatMap((table) => Deno.readTextFileSync(table).split("\n"))
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[3] === "0A" && own.includes(`socket:[${row[9]}]`))
    .map((row) => row[1]);
}

/** The children of a process that have `word` in their command line. */
function childrenOf(pid, word) {
  const read = (path) => {
    try {
      return Deno.readTextFileSync(path);
    } catch {
      return "";
    }
  };
  return [...Deno.readDirSync("/proc")].map(({ name }) => Number(name)).filter((child) =>
    read(`/proc/${child}/status`).includes(`PPid:\t${pid}\n`) &&
    read(`/proc/${child}/cmdline`).includes(word)
  );
}

windowTest("the window on a real desktop", { claude: PLAIN_SHELL }, async (world, desktop, t) => {
  const agent = await world.json(["new", "--title", TITLE]);
  await world.status(agent.id, "idle");
  let pid = await openWindow(world, desktop);
  await desktop.press("ctrl+shift+Down");
  await titled(desktop, `${TITLE} – Pond`);
  const sees = (pattern) => onScreen(world, agent.id, pattern);
  const notifications = async () => Number(await desktop.run("dunstctl", "count", "displayed"));
  const minimize = async () => {
    await desktop.run("xdotool", "getactivewindow", "windowminimize", "--sync");
    await titled(desktop, "");
  };

  await t.step("takes dead keys, an input method and Shift+Enter, once each", async () => {
    await desktop.type(`printf '\\033[48;2;1;2;3m%40s\\033[m\\n'; cat -v; echo ended\n`);
    // WebKit turns the input method on only once it has drawn the field that has the focus.
    await eventually(() => desktop.pointsOf("#010203").length > 0);
    await desktop.press(
      "ISO_Level3_Shift+apostrophe",
      "e",
      "ctrl+shift+u",
      "3",
      "0",
      "4",
      "2",
      "space",
    );
    await sees(/^éあ$/m);
    await desktop.press("shift+Return", "ctrl+d");
    await sees(/^M-CM-\)M-cM-\^AM-\^B\^\[\nended$/m);
  });
  // If that step failed, cat still runs and would swallow the commands of every later one.
  await desktop.press("ctrl+c");

  await t.step(
    "pastes 1 MB from another program, and the selection on a middle click",
    async () => {
      const text = "0123456789 é 日本語 😀\n".repeat(40_000);
      await desktop.writeClipboard(text);
      await desktop.type("clear; stty -echo; echo go; cat > pasted; stty echo; echo done\n");
      await sees(/^go$/m);
      await desktop.press("ctrl+shift+v", "ctrl+d");
      await sees(/^done$/m);
      assert.ok(Deno.readTextFileSync(`${agent.worktree}/pasted`) === text);

      await desktop.writeClipboard("middle", "primary");
      // WebKit queues keys and clicks apart, so either can overtake the other.
      await desktop.type("echo in-");
      await sees(/ echo in-$/m);
      await desktop.click({ x: 800, y: 500 }, 2);
      await sees(/ echo in-middle$/m);
      await desktop.press("Return");
      await sees(/^in-middle$/m);
    },
  );

  await t.step("copies to another program", async () => {
    await desktop.type("echo marker$((6 * 7))x\n");
    await eventually(async () => {
      await desktop.press("ctrl+shift+a", "ctrl+shift+c");
      return (await desktop.readClipboard()).includes("\nmarker42x\n");
    });
  });

  await t.step("opens no inspector on SIGUSR1, and lives on", async () => {
    Deno.kill(pid, "SIGUSR1");
    await desktop.type("echo alive$((1 + 1))\n");
    await sees(/^alive2$/m);
    assert.deepEqual(listeningPorts(pid), []);
  });

  await t.step("notifies in plain text while minimized, and comes back on a click", async () => {
    const report = (state) => `printf '\\033]7501;state=${state}\\033\\\\'`;
    await desktop.type(`mkfifo go; ${report("working")}; cat go; ${report("done")}\n`);
    await world.status(agent.id, "working");
    await minimize();
    await Deno.writeTextFile(`${agent.worktree}/go`, "");
    await eventually(async () => await notifications() === 1);
    await desktop.run("dunstctl", "action");
    await titled(desktop, `${TITLE} – Pond`);
    await eventually(async () => await notifications() === 0);
    const [[shown]] = JSON.parse(await desktop.run("dunstctl", "history")).data;
    assert.deepEqual([shown.summary.data, shown.body.data], [TITLE, "Finished."]);
  });

  await t.step("notifies while closed, and a click opens it at that agent", async () => {
    const asks = String.raw`printf '\033]7501;state=blocked:msg=${btoa("Go <on>?")}\033\\'`;
    await desktop.type(`echo arm''ed; cat go; ${asks}\n`);
    await sees(/^armed$/m);
    await desktop.press("ctrl+shift+o");
    await titled(desktop, "Pond");
    await closeWindow(world, desktop);
    await Deno.writeTextFile(`${agent.worktree}/go`, "");
    await eventually(async () => await notifications() === 1);
    await desktop.run("dunstctl", "action");
    await titled(desktop, `${TITLE} – Pond`);
    await eventually(async () => await notifications() === 0);
    const [[shown]] = JSON.parse(await desktop.run("dunstctl", "history")).data;
    assert.equal(shown.body.data, "Needs you. Go &lt;on&gt;?");
    pid = await openWindow(world, desktop, `${TITLE} – Pond`);
    // The process that showed it has nothing more to do.
    const { pid: daemon } = await world.json(["daemon", "status"]);
    await eventually(() => childrenOf(daemon, "--notifier").length === 0);
  });

  await t.step("loads its page again when the page's process dies", async () => {
    await desktop.type("clear; printf '\\033[48;2;4;5;6m%40s\\033[m\\n'\n");
    await eventually(() => desktop.pointsOf("#040506").length > 0);
    await desktop.press("ctrl+shift+k");
    await dimmed(desktop);
    const [page] = childrenOf(pid, "WebKitWebProcess");
    Deno.kill(page, "SIGKILL");
    await eventually(() => desktop.pointsOf("#040506").length > 0, "the terminal again");
    await desktop.type("echo back$((1 + 1))\n");
    await sees(/^back2$/m);
  });

  await t.step("replaces the title that it offers to rename", async () => {
    await desktop.press("ctrl+shift+k");
    await dimmed(desktop);
    await desktop.type("rename\n");
    await drawn(desktop, "accent-fill");
    await desktop.type("Short\n");
    await titled(desktop, "Short – Pond");
  });

  await t.step("opens again at its last size", async () => {
    const size = async () =>
      /Geometry: (\S+)/.exec(
        await desktop.run("xdotool", "getactivewindow", "getwindowgeometry"),
      )[1];
    const reopen = async (kept) => {
      await eventually(() => {
        using database = new DatabaseSync(`${world.pondHome}/state.db`, { readOnly: true });
        return database.prepare("SELECT json FROM preferences WHERE name = 'frame'").get()?.json
          .includes(kept);
      }, kept);
      await closeWindow(world, desktop);
      pid = await openWindow(world, desktop, "Short – Pond");
    };
    await desktop.run("xdotool", "getactivewindow", "windowsize", 1100, 700);
    await reopen("1100");
    assert.equal(await size(), "1100x700");
    const { x, y } = desktop.pointsOf(colour("canvas"))[0];
    await desktop.run(
      "xdotool",
      "mousemove",
      x + 400,
      y - 10,
      "click",
      "--repeat",
      2,
      "--delay",
      1,
      1,
    );
    await reopen("true");
    await eventually(async () => (await size()).startsWith("1440x"), "the screen's width");
  });

  await t.step("is raised by a second `pond`", async () => {
    await minimize();
    assert.equal(await openWindow(world, desktop, "Short – Pond"), pid);
  });

  await t.step("takes Return on a sheet as no, and a pointer click as yes", async () => {
    const asking = { id: agent.id, elsewhere: true };
    const returnOnGrant = () => desktop.press("Tab", "Tab", "Tab", "Return");
    assert.equal(await answerRead(world, desktop, { ...asking, act: returnOnGrant }), 3);
    assert.equal(await answerRead(world, desktop, asking), 0);
  });

  await t.step("leaves no terminal text on disk", async () => {
    await closeWindow(world, desktop);
    await eventually(() => !isAlive(pid));
    const marked = [...world.files(world.folder)].filter(([, text]) =>
      text.replaceAll("\0", "").includes("marker42x") || text.includes(btoa("marker42x"))
    );
    assert.deepEqual(marked.map(([path]) => path), []);
  });
});
