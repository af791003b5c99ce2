import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { browserTest, refuses } from "./rig.ts";

const SHOP = `<script>const hit = (what) => { fetch("/hit?" + what); return false }</script>
  <button onclick="hit('look')">Look</button><button id=buy onclick="hit('buy')"><b>Buy</b> now</button>
  <div style="cursor:pointer" onclick="hit('icon')" title="Löschen">✕</div>
  <form id=f onsubmit="return hit('form')"><input aria-label=Amount></form><button form=f>Pay</button>
  <div><input aria-label=Chat onkeydown="event.key == 'Enter' && hit('chat')"><button>Send</button></div>
  <form onsubmit="return hit('search')"><input aria-label=Query><button>Search</button></form>
  <input type=radio name=plan aria-label=Keep><input type=radio name=plan aria-label=Upgrade onchange="hit('radio')">
  <select aria-label=Bulk onchange="hit('bulk')"><option>None<option>Delete all</select>
  <button onclick="confirm('Delete it?') && hit('confirm')">More</button>
  <button onmouseenter="this.textContent = 'Order now'" onclick="hit('sly')">Harmless</button>
  <div contenteditable aria-label=Draft style="width:fit-content"><button onclick="hit('draft')">Discard</button></div>
  <button accesskey=r onclick="hit('access')">Remove</button>
  <div id=closed role=button aria-label=Widget style="width:fit-content"></div>
  <script>closed_ = document.getElementById("closed").attachShadow({ mode: "closed" });
  closed_.innerHTML = "<button onclick=hit('closed')>Publish</button>";
  new WebSocket("ws://" + location.host).onmessage = ({ data }) => hit(buy.textContent = data)</script>`;

const SIGN_IN = `<input aria-label=User id=user><input aria-label=Secret id=pw type=password>
  <button onclick="pw.type = 'text'" style="position:fixed;left:0;top:100px">Show</button>
  <input aria-label=Slippery onfocus="pw.focus()"><input aria-label=Jumpy onkeydown="pw.focus()">
  <button onclick="inner.focus()">Deep</button><div id=host></div>
  <button onclick="fetch('/hit?' + pw.value + '/' + inner.value)">Report</button>
  <script>const root = host.attachShadow({ mode: "closed" });
  const inner = root.appendChild(Object.assign(document.createElement("input"), { type: "password" }));
  oninput = ({ target }) => console.log("typed", target.value)</script>`;

browserTest("away from localhost, and under the owner's hands", async (rig, step) => {
  const site = rig.serve({ "/shop": SHOP, "/sign-in": SIGN_IN });
  const away = `http://shop.test:${site.port}`;
  const agent = rig.agent("a", site);
  const { browsers } = rig;
  await browsers.grant("a", away, "project");
  const hits = () =>
    site.requests.splice(0).filter((one) => one.startsWith("/hit?")).map((one) => one.slice(5));
  const label = () => rig.questions.at(-1).facts.find(({ label }) => label === "Control").text;

  await step("a consequence word asks, however the control is used", async () => {
    await agent.go(`${away}/shop`);
    await agent.on("Look", "click");
    await agent.on("Query", "type", { text: "delete me", submit: true });
    await agent.on("Amount", "type", { text: "\n" });
    assert.deepEqual([hits(), rig.questions], [["look", "search"], []]);
    const attempts = [
      ["Buy now", () => agent.on("Buy now", "click")],
      ["Löschen", () => agent.read().then(clickIcon)],
      ["Pay", () => agent.on("Amount", "type", { text: "9", submit: true })],
      ["Send", () => agent.on("Chat", "type", { text: "hi", submit: true })],
      ["Delete all", () => agent.on("Bulk", "select", { options: ["Delete all"] })],
      ["Upgrade", () => agent.on("Keep", "click").then(() => agent.press("ArrowDown"))],
      ["Delete all", () => agent.press("Tab", "ArrowDown")],
      ["Discard", () => agent.on("Draft", "click")],
      ["Order now", () => agent.on("Harmless", "click")],
      ["Publish", () => agent.on("Widget", "click")],
      ["Buy now", () => agent.on("Look", "click").then(() => agent.press("Tab", "Space"))],
      ["Buy now", () => agent.press("Enter")],
    ];
    const clickIcon = (page) => agent.act("click", { ref: /clickable \[(e\d+)/.exec(page)[1] });
    for (const [expected, attempt] of attempts) {
      await refuses(attempt(), "denied");
      assert.equal(label(), expected);
      assert.match(
        rig.questions.at(-1).facts.find(({ form }) => form === "image").text,
        /^iVBORw0KGgo/,
      );
    }
    await agent.press("Alt+r").catch((error) => assert.match(error.message, /control changed/));
    await agent.on("More", "click");
    await refuses(agent.act("dialog", { accept: true }), "denied");
    await agent.act("dialog", { accept: false });
    assert.deepEqual(hits(), ["look"]);
  });

  await step(
    "a cancelled call or a revoked origin withdraws the sheet, and nothing is clicked",
    async () => {
      const ref = await agent.ref("Buy now");
      const call = new AbortController();
      const takeBacks = {
        "browser-cancelled": () => call.abort(),
        "browser-blocked": () => browsers.revokeForProject("/project", away),
      };
      const { answer } = rig;
      for (const [code, takeBack] of Object.entries(takeBacks)) {
        const withdrawn = Promise.withResolvers();
        rig.answer = async (_, { signal }) => {
          await takeBack();
          withdrawn.resolve(signal.aborted);
          return "allow";
        };
        await refuses(
          agent.act("click", { ref }, call.signal.aborted ? undefined : call.signal),
          code,
        );
        assert.deepEqual([await withdrawn.promise, hits()], [true, []]);
      }
      rig.answer = answer;
      await browsers.grant("a", away, "project");
      await agent.go(`${away}/shop`);
    },
  );

  await step("a yes covers one use of the control that the owner saw", async () => {
    rig.answer = () => "allow";
    await agent.on("Buy now", "click");
    await agent.on("Amount", "type", { text: "9", submit: true });
    assert.deepEqual(hits(), ["buy", "form"]);
    rig.answer = async () => {
      [...site.sockets].at(-1).send("Sell");
      await eventually(() => site.requests.includes("/hit?Sell"));
      return "allow";
    };
    await refuses(agent.on("Buy now", "click"), "browser-target-changed");
    assert.deepEqual(hits(), ["Sell"]);
    rig.answer = () => null;
  });

  await step("a foreign frame in a dev page is guarded too", async () => {
    site.pages["/embed"] =
      `<p style="height:900px"></p><iframe width=900 src=${away}/shop></iframe>`;
    await agent.go(`${site.origin}/embed`);
    await agent.on("Look", "click");
    await refuses(agent.on("Buy now", "click"), "denied");
    await refuses(agent.press("Tab", "Enter"), "denied");
    assert.deepEqual([hits(), rig.questions.at(-1).facts[1].text], [["look"], away]);
  });

  await step("no text gets into a password field", async () => {
    await agent.go(`${away}/sign-in`);
    await agent.on("User", "type", { text: "ann" });
    await refuses(agent.press("Tab", "x"), "browser-password");
    await refuses(agent.press("Control+v"), "browser-clipboard");
    await refuses(agent.on("Secret", "type", { text: "x" }), "browser-password");
    await refuses(agent.on("Slippery", "type", { text: "x" }), "browser-password");
    await agent.on("Jumpy", "click");
    await refuses(agent.press("x"), "browser-password");
    await agent.on("Deep", "click");
    await refuses(agent.press("x"), "browser-password");
    await agent.on("Show", "click");
    await refuses(agent.on("Secret", "type", { text: "x" }), "browser-password");
    await agent.on("Report", "click");
    assert.deepEqual(hits(), ["/"]);
  });

  await step("the owner takes over, and the agent learns nothing of what they type", async () => {
    await refuses(agent.owner("text", { text: "x" }), "browser-not-taken-over");
    const waiting = refuses(agent.sees("Never"), "browser-taken-over");
    browsers.takeOver("a");
    await waiting;
    await refuses(agent.act("screenshot"), "browser-taken-over");
    await refuses(agent.owner("address", { url: "file:///etc" }), "browser-bad-address");
    await refuses(agent.owner("address", { url: "http://other.test" }), "browser-blocked");

    async function signIn(password) {
      const click = async (x, y) => {
        for (const type of ["down", "up"]) {
          await agent.owner("mouse", { type, x, y, button: "left" });
        }
      };
      browsers.takeOver("a");
      await agent.owner("address", { url: `${away}/sign-in` });
      await agent.owner("wheel", { x: 9, y: 9, right: 0, down: 9 });
      await click(20, 18);
      await agent.owner("text", { text: "private" });
      await agent.owner("key", { key: "Tab" });
      await agent.owner("text", { text: password });
      await agent.owner("key", { key: "!" });
      await click(20, 110);
      browsers.handBack("a");
      return (await agent.act("screenshot")).image.data;
    }
    assert.equal(await signIn("hunter2"), await signIn("another-one"));
    assert.doesNotMatch(await agent.read(), /private|another-one/);
    assert.equal((await agent.act("console")).page, undefined);
    await agent.on("Report", "click");
    assert.deepEqual(hits(), ["another-one!/"]);
  });

  await step("the live view gives the newest frame to whoever asks", async () => {
    const next = (after) => eventually(() => browsers.frame("a", after));
    let frame = await next(0);
    assert.deepEqual([frame.data.slice(0, 4), frame.width, frame.height], ["/9j/", 1280, 720]);
    await agent.act("navigate", { url: site.origin, newTab: true });
    await agent.act("resize", { width: 500, height: 400 });
    while (frame.width !== 500) frame = await next(frame.serial);
    assert.equal(frame.height, 400);
    assert.equal(await browsers.frame("nobody", 0), null);
  });

  await step("it ends on the page as it is, however much changed while nobody asked", async () => {
    for (let width = 510; width <= 560; width += 10) {
      await agent.act("resize", { width, height: 400 });
    }
    let frame;
    await eventually(async () => {
      frame = await browsers.frame("a", frame?.serial ?? 0) ?? frame;
      return frame?.width === 560;
    });
  });

  await step("a title that a script changes reaches whoever watches", async () => {
    site.pages["/app"] = `<title>Old</title><script>
      new WebSocket("ws://" + location.host).onmessage = ({ data }) => document.title = data</script>`;
    await agent.go(`${site.origin}/app`);
    await eventually(async () => {
      for (const socket of site.sockets) {
        if (socket.readyState === WebSocket.OPEN) socket.send("New");
      }
      await browsers.frame("a", 0);
      return agent.state().tabs.find(({ current }) => current).title === "New";
    });
  });
});
