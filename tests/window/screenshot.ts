/**
 * Remakes docs/images/ from the built window, with the real Claude Code on a scripted API:
 * `deno run -A --no-check tests/window/screenshot.ts [SECONDS]`. It needs ImageMagick. On a busy
 * computer, give each step more seconds than the usual 4.
 */
import { startGitHub } from "../support/github.ts";
import { never } from "../support/scripted_api.ts";
import { eventually } from "../support/waiting.ts";
import { ROOT, World } from "../support/world.ts";
import { startDesktop } from "./desktop.ts";
import { colour, onScreen, openWindow, titled } from "./real_window.ts";

const LOGIN = `import { findUser } from "./users.ts";
import { startSession } from "./session.ts";

export async function login(request: Request): Promise<Response> {
  const form = await request.formData();
  const user = await findUser(form.get("email"), form.get("password"));
  if (!user) return new Response("Wrong email or password", { status: 401 });

  const headers = await startSession(user);
  headers.set("location", "/");
  return new Response(null, { status: 303, headers });
}
`;

const WORK = {
  "src/pages/sign_in.html": signInPage('\n  <input type="hidden" name="next" value="{{ next }}">'),
  "tests/login_test.ts": `import { assertEquals } from "@std/assert";
import { signIn } from "./support.ts";

Deno.test("signing in returns to the page before", async () => {
  const response = await signIn({ next: "/cart?step=2" });
  assertEquals(response.headers.get("location"), "/cart?step=2");
});
`,
};

function signInPage(extra = "") {
  return `<form method="post" action="/login">${extra}
  <input name="email" type="email" required>
  <input name="password" type="password" required>
</form>
`;
}

const shopPage = (fonts) =>
  `<!doctype html><meta charset="utf-8"><title>Storefront</title>
<link rel="stylesheet" href="${fonts}/inter.css">
<style>
  body { margin: 56px 80px; background: #fbf8f3; color: #2b2622; font: 24px Inter, sans-serif }
  main { display: flex; gap: 36px } main div { flex: 1 } p { margin: 6px 0 }
  i { display: block; height: 300px; margin-bottom: 20px; border-radius: 16px }
</style>
<h1>Unsere Tees</h1>
<main>
  <div><i style="background: #b9cfa4"></i><b>Sencha</b><p>12,50 €</div>
  <div><i style="background: #e3b587"></i><b>Darjeeling</b><p>18,90 €</div>
  <div><i style="background: #d49a94"></i><b>Rooibos</b><p>7,20 €</div>
</main>`;

/** Nothing says when the last frame has been drawn. */
const settle = () => new Promise((resolve) => setTimeout(resolve, (Deno.args[0] ?? 4) * 1000));

const read = (file_path, tokens) => ({ tool: "Read", input: { file_path }, tokens });
const script = {
  "After signing in": [read("src/login.ts", 90_000), {
    tokens: 120_000,
    tool: "Edit",
    input: {
      file_path: "src/login.ts",
      old_string: `  headers.set("location", "/");`,
      new_string: `  const next = new URL(String(form.get("next") ?? "/"), request.url);
  const isOurs = next.origin === new URL(request.url).origin;
  headers.set("location", isOurs ? next.pathname + next.search : "/");`,
    },
  }],
  "cart": [read("README.md", 260_000), never],
  "prices": [{
    tokens: 180_000,
    text: "Prices now follow the shopper's locale.\n\n- `formatPrice` uses `Intl.NumberFormat`\n" +
      "- The three hard-coded dollar signs are gone",
  }],
  "rate limit": [read("README.md", 70_000), never],
  "migration": [{ tool: "Bash", input: { command: "npm run migrate", description: "Migrate" } }],
  "OpenAPI": [{
    text: "All 14 routes are now in `openapi.yaml`, each with an example.",
    tokens: 410_000,
  }],
};

await using desktop = await startDesktop({ screen: "2800x1700" });
const world = new World({ script, env: { ...desktop.env, GDK_SCALE: "2" } });
try {
  const files = {
    "README.md": "Hello\n",
    "src/login.ts": LOGIN,
    "src/pages/sign_in.html": signInPage(),
  };
  const [shop, api] = ["storefront", "orders-api"].map((name) =>
    world.makeRepo(`code/${name}`, { files })
  );
  world.repo = shop;
  // Notifications would cover a corner of each picture.
  await desktop.run("dunstctl", "set-paused", "true");
  const permissions = { allow: ["mcp__pond"] };
  world.write(".claude/settings.json", JSON.stringify({ permissions }));
  const github = startGitHub(world);
  const agents = [
    [
      shop,
      "Fix the login redirect",
      "needs-you",
      "After signing in, send people back to the page that they came from.",
    ],
    [
      shop,
      "Fix the flaky cart test",
      "working",
      "Find out why the cart test fails one run in ten.",
    ],
    [shop, "Localize prices", "idle", "Show prices in the shopper's locale."],
    [api, "Rate limit the webhooks", "working", "Add a rate limit to the webhook routes."],
    [
      api,
      "Index orders by date",
      "needs-you",
      "Write and run a migration that indexes orders by date.",
    ],
    [api, "Document the routes", "idle", "Describe every route in OpenAPI."],
  ];
  const ids = [];
  for (const [repo, title, status, prompt] of agents) {
    const { id, worktree } = await world.json(["new", "--repo", repo, "--title", title, prompt]);
    if (status === "idle") world.write(`${worktree}/notes.md`, "A line\n".repeat(prompt.length));
    ids.push((await world.status(id, status)).id);
  }

  const { port } = await world.status(ids[2], "idle");
  const headers = { "content-type": "text/html" };
  const serve = (port, answer) =>
    Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, answer);
  await using fonts = serve(0, () => new Response(""));
  const html = shopPage(`http://fonts.localhost:${fonts.addr.port}`);
  await using _shop = serve(port, () => new Response(html, { headers }));

  await openWindow(world, desktop);
  // Typing would draw the window again for each letter.
  const paste = async (text) => {
    await desktop.writeClipboard(text);
    await desktop.press("ctrl+v");
  };
  const capture = async (name) => {
    await settle();
    const id = (await desktop.run("xdotool", "getactivewindow")).trim();
    const small = ["-strip", "+dither", "-colors", 255, "-depth", 8];
    await desktop.run("import", "-window", id, ...small, `png8:${ROOT}/docs/images/${name}.png`);
  };
  // A private desktop has no keyring, and the notice of that is dismissed from its far corner.
  const notice = await eventually(() => desktop.pointsOf(colour("attention-wash")).at(-1));
  await desktop.click({ x: notice.x - 50, y: notice.y - 46 });
  await desktop.run("xdotool", "mousemove", 0, 0);
  await capture("overview");

  await desktop.press("ctrl+shift+n");
  await settle();
  await paste("Show how many items are in the cart, in the header.");
  await capture("new-agent");
  await desktop.press("Escape");

  await desktop.press("ctrl+shift+k");
  await desktop.type("dark\n");
  await desktop.press("ctrl+shift+j");
  await titled(desktop, `${agents[0][1]} – Pond`);
  await onScreen(world, ids[0], /Do you want/);
  await capture("window");

  // The agent's edit is allowed, and the rest of its work is put in place by hand.
  await desktop.press("Return");
  const { worktree, branch } = await world.status(ids[0], "idle");
  world.commit(worktree, WORK);
  world.git(worktree, "push", "--quiet", "origin", "HEAD");
  const checks = ["lint", "test"].map((name) => ({ name, conclusion: "SUCCESS" }));
  github.open({ headRefName: branch, isDraft: true, checks });
  world.write(`${worktree}/README.md`, "Hello\n\nSigning in returns to `next`.\n");
  await desktop.press("ctrl+shift+k");
  await desktop.type("check the remote\n");
  await settle();
  await desktop.press("ctrl+shift+d");
  await settle();
  for (const keys of ["v", "j".repeat(7), "c"]) {
    await desktop.type(keys);
    await settle();
  }
  await paste("A path that starts with // would leave the site. Add a test for that.");
  await settle();
  await desktop.press("Return");
  await capture("changes");

  await desktop.press("ctrl+shift+backslash");
  await capture("panes");
  await desktop.press("ctrl+shift+backslash");

  await desktop.press("ctrl+shift+s");
  await settle();
  await paste("Return to the page before signing in");
  await capture("sheet");
  await desktop.press("Escape");

  const url = `http://localhost:${port}/de/tees`;
  world.api.script["in German"] = [{ tool: "mcp__pond__browser_navigate", input: { url } }];
  await world.json(["send", ids[2], "Check the shop in German."]);
  await world.status(ids[2], "idle");
  for (const command of ["light theme", agents[2][1], "tab: browser"]) {
    await desktop.press("ctrl+shift+k");
    await desktop.type(`${command}\n`);
  }
  await titled(desktop, `${agents[2][1]} – Pond`);
  await settle();
  await capture("browser");
} finally {
  await world.close();
}
