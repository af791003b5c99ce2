import assert from "node:assert/strict";
import { MAX_PART_LENGTH, MAX_TABS } from "../../lib/features/browser/limits.ts";
import { eventually } from "../support/waiting.ts";
import { browserTest, refuses } from "./rig.ts";

const FORM = `<title>Form</title><h1>Sign up</h1><p>Plain <b>bold</b> text</p>
  <p hidden>Hidden</p><p aria-hidden=true>Decoration</p>
  <nav><a href="/other">Docs</a></nav>
  <form action=/done><label>Name <input name=name required></label>
  <label for=size>Size</label><select id=size name=size><option value=s>Small<option value=l>Large</select>
  <label><input type=checkbox name=news> News</label>
  <input type=date name=day aria-label=Day><input type=password name=secret aria-label=Password>
  <textarea name=notes placeholder=Notes></textarea><button>Send</button><button disabled>Off</button></form>
  <table><tr><th>Item<th><tr><td>Tea<td><button>Edit</button></table>`;

const NESTED = (port) =>
  `<my-card><span>Slotted</span></my-card><div style="height:2000px"></div>
  <iframe title=Same src=/inner style="border:9px solid;padding:7px"></iframe>
  <div style="height:2000px"></div><iframe title=Cross src="http://localhost:${port}/inner"></iframe>
  <script>document.querySelector("my-card").attachShadow({ mode: "open" }).innerHTML =
    "<slot></slot><button onclick='this.textContent=\\"Shadow hit\\"'>In shadow</button>"</script>`;

browserTest("an agent uses its own pages", async (rig, step) => {
  const site = rig.serve({
    "/form": FORM,
    "/inner": `<button onclick="this.textContent = 'Hit ' + location.hostname"></button>
      <script>document.querySelector("button").textContent = "At " + location.hostname</script>`,
    "/missing": () => new Response("Gone", { status: 404 }),
    "/file": () => new Response("x", { headers: { "content-disposition": "attachment" } }),
  });
  const agent = rig.agent("a", site);
  const open = (html) => {
    site.pages["/page"] = html;
    return agent.go(`${site.origin}/page`);
  };

  await step("nothing starts until it navigates", async () => {
    await refuses(agent.act("snapshot"), "browser-no-page");
    assert.equal(rig.launches, 0);
  });

  await step("a snapshot is a compact tree with references", async () => {
    const arrived = await agent.go(`127.0.0.1:${site.port}/form`);
    assert.deepEqual(arrived, { note: "Done.", page: `${site.origin}/form "Form"` });
    assert.deepEqual((await agent.read()).split("\n").slice(1), [
      'h1 "Sign up"',
      '"Plain bold text"',
      'navigation [e1]: link "Docs" [e2] /other',
      'form [e3]: textbox "Name" required [e4], combobox "Size" [e5] options *"Small","Large", ' +
      'checkbox "News" [e6], textbox "Day" date [e7], textbox "Password" [e8] password, ' +
      'textbox "Notes" [e9], button "Send" [e10], button "Off" disabled [e11]',
      "table [e12]:",
      ' row: "Item" | cell',
      ' row: "Tea" | button "Edit" [e13]',
    ]);
    assert.doesNotMatch((await agent.act("snapshot", { ref: "e12" })).page, /Sign up/);
  });

  await step("a form is filled in and sent, with no sheet on localhost", async () => {
    await agent.on("Name", "type", { text: "old" });
    await agent.on("Name", "type", { text: "Zoë 修" });
    await agent.press("x", "y", "Backspace");
    await agent.on("Size", "select", { options: ["Large"] });
    await agent.on("News", "click");
    await agent.on("Day", "type", { text: "2030-01-31" });
    await agent.on("Password", "type", { text: "hunter2" });
    await agent.on("Notes", "type", { text: "a\nb" });
    assert.doesNotMatch(await agent.read(), /hunter2/);
    await refuses(agent.on("Size", "select", { options: ["Huge"] }), "browser-no-option");
    await refuses(agent.on("Day", "type", { text: "soon" }), "browser-bad-value");
    await refuses(agent.on("Send", "type", { text: "x" }), "browser-not-field");
    await refuses(agent.on("Off", "click"), "browser-disabled");
    await refuses(agent.press("Control+v"), "browser-clipboard");
    const { page } = await agent.on("Send", "click");
    assert.deepEqual(Object.fromEntries(new URL(page.split(" ")[0]).searchParams), {
      name: "Zoë 修x",
      size: "l",
      news: "on",
      day: "2030-01-31",
      secret: "hunter2",
      notes: "a\r\nb",
    });
    assert.deepEqual(rig.questions, []);
  });

  await step("history works, and a reference never means another element", async () => {
    assert.match((await agent.act("history", { go: "back" })).page, /\/form "Form"/);
    await agent.read();
    await refuses(agent.act("click", { ref: "e10" }), "browser-stale-ref");
    assert.match((await agent.act("history", { go: "forward" })).page, /\/done/);
    assert.match((await agent.act("history", { go: "reload" })).page, /\/done/);
    await refuses(agent.act("history", { go: "forward" }), "browser-no-history");
  });

  await step("frames and shadow roots are read and clicked", async () => {
    await open(NESTED(site.port));
    for (const name of ["At localhost", "In shadow", "At 127.0.0.1"]) await agent.on(name, "click");
    assert.match(await agent.read(), /Slotted[^]*Shadow hit[^]*Hit 127.0.0.1[^]*Hit localhost/);
  });

  await step("a page's scripts cannot bend the snapshot", async () => {
    await open(`<form id=pond><input name=parentNode aria-label=A><input name=matches aria-label=B>
      <input name=childNodes aria-label=C><input name=getAttribute aria-label=D></form><script>
      Element.prototype.getAttribute = JSON.stringify = () => "bent"</script>`);
    await agent.on("C", "type", { text: "typed" });
    await agent.on("A", "click");
    assert.match(await agent.read(), /"C" \[e\d+\] = "typed"/);
  });

  await step("hover, double click, covered elements, scrolling, waiting and resizing", async () => {
    await open(`<button onmouseover="this.textContent='Hovered'" ondblclick="setTimeout(() =>
      this.textContent='Twice', 200)">Target</button><p id=size></p>
      <div style="position:relative"><button>Under</button><div style="position:absolute;inset:0"></div></div>
      <div aria-label=List style="height:100px;overflow:auto"><p style="height:600px;margin:0">Long</div>
      <div style="height:3000px"></div><script>onresize = () => size.textContent = innerWidth + " wide"</script>`);
    await agent.on("Target", "hover");
    await agent.on("Hovered", "click", { how: "double" });
    await agent.sees("Twice");
    await agent.act("wait", { text: "Hovered", gone: true });
    await refuses(agent.act("wait", { text: "Never", seconds: 0 }), "browser-wait-over");
    await refuses(agent.on("Under", "click"), "browser-covered");
    assert.equal(
      (await agent.on("List", "scroll", { down: 50 })).note,
      "Now 50 of 500 pixels down.",
    );
    assert.match((await agent.act("scroll", { down: 300 })).note, /^Now 300 of/);
    await agent.act("resize", { width: 400, height: 600 });
    await agent.sees("400 wide");
    const { image, note } = await agent.act("screenshot");
    assert.deepEqual([image.mimeType, image.data.slice(0, 4)], ["image/jpeg", "/9j/"]);
    assert.match(note, /400 by 600/);
    assert.match((await agent.act("screenshot", { fullPage: true })).note, /400 by 3\d\d\d /);
    assert.match((await agent.on("List", "screenshot")).note, /384 by 100/);
    await agent.act("resize", { width: 1280, height: 720 });
  });

  await step("console messages and failed requests are listed", async () => {
    const { note } = await open(`<img src=/missing><script>console.log("hello", { a: 1 }, [2]);
      throw new TypeError("broken")</script>`);
    assert.equal(note, "Done. New console errors: 1. New failed requests: 1.");
    assert.match((await agent.act("console")).page, /^log: hello {a: 1} \[2\] .*\nerror: .*broken/);
    assert.doesNotMatch((await agent.act("console", { errorsOnly: true })).page, /hello/);
    assert.equal((await agent.act("failed_requests")).page, `GET ${site.origin}/missing 404`);
    assert.match((await agent.go(`${site.origin}/missing`)).note, /status is 404/);
  });

  await step("large bodies, cookies and streams pass through the proxy", async () => {
    const size = 3_000_000;
    site.pages["/echo"] = async (request) =>
      new Response(await request.bytes(), {
        headers: [["set-cookie", "a=1"], ["set-cookie", "b=2"]],
      });
    site.pages["/events"] = () =>
      new Response(new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array([7])) }), {
        headers: { "content-type": "text/event-stream" },
      });
    await open(`<body><script type=module>
      const echo = await (await fetch("/echo", { method: "POST", body: "x".repeat(${size}) })).text();
      const { value } = await (await fetch("/events")).body.getReader().read();
      document.body.append([echo.length, document.cookie, value].join(" "))</script>`);
    await agent.sees(`${size} a=1; b=2 7`);
  });

  await step("a long page and a flooded console stay within their limits", async () => {
    await open(`${"<p>Some words 語語語語語語語語 on a line</p>".repeat(3000)}<p>The end</p>
      <script>for (let i = 0; i < 500; i++) console.log(i, "語".repeat(3000))</script>`);
    const first = await agent.act("snapshot");
    assert.equal(first.note, "Part 1 of 2.");
    assert.ok(first.page.length < MAX_PART_LENGTH + 200);
    assert.match((await agent.act("snapshot", { part: 2 })).page, /The end"$/);
    await refuses(agent.act("snapshot", { part: 3 }), "browser-no-part");
    const { page, note } = await agent.act("console");
    assert.ok(page.length <= MAX_PART_LENGTH && page.includes("log: 499 "));
    assert.match(note, /left out: 4\d\d/);
  });

  await step("a dialog is reported and answered", async () => {
    await open(`<button onclick="this.textContent = prompt('Your name?')">Ask</button>`);
    const { note, page } = await agent.on("Ask", "click");
    assert.deepEqual([note.includes("(prompt)"), page], [true, 'dialog "Your name?"']);
    assert.equal(agent.state().tabs[0].dialog.message, "Your name?");
    await refuses(agent.act("snapshot"), "browser-dialog-open");
    await agent.act("dialog", { accept: true, text: "Ann" });
    await agent.ref("Ann");
    await refuses(agent.act("dialog", { accept: true }), "browser-no-dialog");
    // Leaving the dialog ends the old page's load while the new one is on its way.
    for (let round = 0; round < 10; round++) {
      assert.match((await open("<script>alert('Early')</script>")).page, /Early/);
      await open("<button>Next</button>");
      await agent.ref("Next");
    }
  });

  await step("popups become tabs, up to a limit", async () => {
    await open(`<a href=/other target=_blank>New</a>`);
    assert.match((await agent.on("New", "click")).note, /Tab 2 is now/);
    await agent.sees("Another page");
    assert.match((await agent.act("tabs", { select: 1 })).page, /^1 .*\n2 .*\/other "Other"$/);
    await agent.act("tabs", { close: 2 });
    await refuses(agent.act("tabs", { select: 2 }), "browser-no-tab");
    const another = () => agent.act("navigate", { url: site.origin, newTab: true });
    for (let count = 1; count < MAX_TABS; count++) await another();
    await refuses(another(), "browser-too-many-tabs");
    for (const { id } of agent.state().tabs) await agent.act("tabs", { close: id });
    assert.deepEqual(agent.state().tabs, []);
  });

  await step("only files inside the worktree are uploaded", async () => {
    await open(`<input type=file hidden onchange="this.files[0].text().then((t) => out.append(t))">
      <button onclick="this.previousElementSibling.click()">Attach</button><p id=out>`);
    Deno.writeTextFileSync(`${agent.worktree}/a.txt`, "Inside");
    Deno.writeTextFileSync(`${agent.worktree}/.git`, "gitdir");
    Deno.writeTextFileSync(`${agent.worktree}-b.txt`, "Outside");
    Deno.symlinkSync(`${agent.worktree}-b.txt`, `${agent.worktree}/link`);
    for (const path of [`${agent.worktree}-b.txt`, "../lookups", "link", ".git", ".", "none"]) {
      await refuses(agent.on("Attach", "upload", { paths: [path] }), "browser-upload-outside");
    }
    await agent.on("Attach", "upload", { paths: ["a.txt"] });
    await agent.sees("Inside");
  });

  await step("downloads, files and internal addresses are refused", async () => {
    const file = `file://${rig.folder}/lookups`;
    for (
      const url of [file, "chrome://version", "about:blank", "javascript:go()", "data:,x", "/etc"]
    ) {
      await refuses(agent.go(url), "browser-bad-address");
    }
    await refuses(agent.go(`${site.origin}/file`), "browser-download");
    await open(
      `<a href=/file>Get</a> <a href="${file}">File</a> <a href=chrome://version>Inner</a>`,
    );
    await agent.on("File", "click");
    await agent.on("Inner", "click");
    assert.equal(agent.state().tabs[0].address, `${site.origin}/page`);
    let { note } = await agent.on("Get", "click");
    await eventually(async () =>
      /download was refused/.test(note += (await agent.act("console")).note)
    );
  });

  await step("a link cannot start another program", async () => {
    const script = `#!/bin/sh\necho started >>'${rig.folder}/lookups'\n`;
    Deno.mkdirSync(`${rig.folder}/bin`);
    for (const name of ["xdg-email", "xdg-open"]) {
      Deno.writeTextFileSync(`${rig.folder}/bin/${name}`, script, { mode: 0o755 });
    }
    site.pages["/mail"] = () => Response.redirect("mailto:a@b.test");
    for (const address of ["mailto:a@b.test", "/mail", "made-up-app://x"]) {
      await open(`<a href=${address}>Go</a>`);
      await agent.on("Go", "click");
      await eventually(() => !agent.state().tabs[0].address.endsWith("/page"));
      assert.match((await agent.act("snapshot")).note, /did not load/);
    }
    assert.deepEqual(rig.lookups, []);
  });

  await step("a page's own blob, data and srcdoc frames load", async () => {
    await open(
      `<iframe srcdoc=One></iframe><iframe src="data:text/html,Two"></iframe><iframe id=f></iframe>
      <script>f.src = URL.createObjectURL(new Blob(["Th" + "ree"], { type: "text/html" }))</script>`,
    );
    await agent.sees("Three");
    assert.match(await agent.read(), /One[^]*Two[^]*Three/);
  });
});
