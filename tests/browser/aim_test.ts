/** Where an agent's input lands, and where it may not. */
import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { browserTest, refuses } from "./rig.ts";

browserTest("input reaches the control that was named, or nothing", async (rig, step) => {
  const buttons = ["One", "Two", "Delete", "Four"].map((name) =>
    `<button style="display:block;width:200px;height:50px" onclick="fetch('/hit?${name}')">${name}</button>`
  );
  const site = rig.serve({ "/inner": `<body style=margin:0>${buttons.join("")}` });
  const agent = rig.agent("a", site);
  const hits = () => site.requests.splice(0).filter((path) => path.startsWith("/hit"));
  const open = (style, origin = "") => {
    site.pages["/"] = `<div style="margin:200px;width:300px;${style}">
      <iframe src=${origin}/inner style="height:220px;border:9px solid;padding:7px"></iframe></div>`;
    return agent.go(site.origin);
  };
  rig.answer = ({ grants }) => grants[0].id;

  await step(
    "a scaled frame is clicked in the right place, and a turned one not at all",
    async () => {
      for (const style of ["transform:scale(.5)", "scale:1.4 .6", "zoom:.6"]) {
        await open(style);
        await agent.on("Two", "click");
        assert.deepEqual(hits(), ["/hit?Two"], style);
      }
      await open("rotate:180deg");
      await refuses(agent.on("Two", "click"), "browser-turned");
      assert.deepEqual(hits(), []);
    },
  );

  await step("the guard judges the control that a scaled frame has there", async () => {
    const away = `http://away.test:${site.port}`;
    await agent.go(`${away}/inner`);
    await open("transform:scale(.5)", away);
    rig.questions.length = 0;
    await agent.on("Delete", "click");
    assert.deepEqual([hits(), rig.questions.length], [["/hit?Delete"], 1]);
    assert.match((await agent.on("Four", "screenshot")).note, /100 by 25 CSS pixels/);
  });

  await step("only the owner passes a certificate warning", async () => {
    const [cert, key] = ["cert", "key"].map((name) => `${rig.folder}/${name}`);
    const make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a";
    await new Deno.Command("openssl", { args: [...make.split(" "), "-out", cert, "-keyout", key] })
      .output();
    const secure = rig.serve({}, {
      cert: Deno.readTextFileSync(cert),
      key: Deno.readTextFileSync(key),
    });
    const other = rig.agent("b", secure);
    await refuses(other.go(`https://127.0.0.1:${secure.port}/`), "browser-certificate");
    await other.sees("Advanced");
    await refuses(other.on("Advanced", "click"), "browser-own-page");
    await refuses(other.press(..."thisisunsafe"), "browser-own-page");
    assert.deepEqual(secure.requests, []);

    rig.browsers.takeOver("b");
    for (const key of "thisisunsafe") await other.owner("key", { key });
    await eventually(() => secure.requests.length > 0);
  });
});
