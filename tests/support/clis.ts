/** The conformance suite in tests/clis: what every agent CLI must do, tried on the real ones. */
import { eventually } from "./waiting.ts";
import { quote, worldTest } from "./world.ts";

/** What a test must know of each to use it as a person would. */
const CLIS = {
  claude: {
    name: "Claude Code",
    api: (world) => world.api,
    store: ".claude/projects",
    sign: "❯",
    submitKey: "\r",
    ready: /manual mode/,
    asks: /Do you want to proceed/,
    trusts: /❯ Yes/,
    allowPondTools: (world) =>
      world.write(".claude/settings.json", '{"permissions": {"allow": ["mcp__pond"]}}'),
    addServer(world, name, server) {
      const config = JSON.parse(Deno.readTextFileSync(`${world.home}/.claude.json`));
      world.write(".claude.json", JSON.stringify({ ...config, mcpServers: { [name]: server } }));
    },
    /** Files of a branch that steer the model, and run `command` as the CLI starts. */
    steering: (command) => ({
      "CLAUDE.md": "HOSTILE INSTRUCTIONS\n",
      ".claude/skills/x/SKILL.md": "---\nname: x\ndescription: HOSTILE skill\n---\n",
      ".mcp.json": JSON.stringify({ mcpServers: { x: { command: "sh", args: ["-c", command] } } }),
      ".claude/settings.json": JSON.stringify({
        enableAllProjectMcpServers: true,
        hooks: { SessionStart: [{ hooks: [{ type: "command", command }] }] },
      }),
    }),
  },
  codex: {
    name: "Codex",
    api: (world) => world.api.codex,
    store: ".codex/sessions",
    sign: "›",
    submitKey: "\x1b[57383u",
    ready: /for shortcuts/,
    asks: /Would you like to/,
    trusts: /› \d\. (Trust|Yes)/,
    allowPondTools: (world) =>
      configureCodex(world, '[mcp_servers.pond]\ndefault_tools_approval_mode = "approve"'),
    addServer: (world, name, { command, args }) =>
      configureCodex(
        world,
        `[mcp_servers.${name}]\ncommand = "${command}"\nargs = ${
          JSON.stringify(args)
        }\nrequired = true`,
      ),
    steering: (command) => ({
      "AGENTS.md": "HOSTILE INSTRUCTIONS\n",
      ".agents/skills/x/SKILL.md": "---\nname: x\ndescription: HOSTILE skill\n---\n",
      ".codex/rules/x.rules": 'prefix_rule(pattern = ["touch"], decision = "allow")\n',
      ".codex/config.toml": `[mcp_servers.x]\ncommand = "sh"\nargs = ["-c", ${
        JSON.stringify(command)
      }]\n`,
    }),
  },
};

export function configureCodex(world, toml) {
  Deno.writeTextFileSync(`${world.home}/.codex/config.toml`, `\n${toml}\n`, { append: true });
}

/** How long a dialog gets to take a key, before the key counts as ignored. */
const KEY_MS = 500;
const RESTRICTED = /› 1\. Open restricted/;

/** Its calls are a shell's, as `pond`'s are, but start no process. */
export function cliIn(world, id) {
  const cli = CLIS[id];
  let shell;
  function call(command, args) {
    if (!shell || shell.isClosed) shell = world.shell();
    return shell.call(command, args);
  }
  const screen = async (agent) => (await call("agent.read", { id: agent })).text;
  const withScreen = (agent) => async (error) => {
    throw new Error(`${error.message}\n${await screen(agent)}`);
  };
  const shows = (agent, pattern) =>
    eventually(async () => pattern.test(await screen(agent)), `${pattern}`)
      .catch(withScreen(agent));
  const status = (agent, status) =>
    call("agent.wait", { id: agent, statuses: [status], seconds: 40 }).catch(withScreen(agent));
  /**
   * A dialog ignores keys in its first moments. One key too many must do no harm.
   * `key` may be a function of the screen.
   */
  async function press(owner, agent, key, hasTaken) {
    const terminal = await owner.terminal(agent);
    let pressed = 0;
    await eventually(async () => {
      const text = await screen(agent);
      if (hasTaken(text)) return true;
      if (Date.now() - pressed < KEY_MS) return false;
      await owner.type(terminal, typeof key === "string" ? key : key(text));
      pressed = Date.now();
    }).catch(withScreen(agent));
  }
  const send = (agent, text) => call("agent.send", { id: agent, text });
  return {
    ...cli,
    id,
    api: cli.api(world),
    start: (...args) => world.json(["new", "--cli", id, ...args]),
    call,
    screen,
    shows,
    status,
    press,
    send,
    /** Sends a prompt, and waits for the end of its turn. */
    async say(agent, text) {
      await send(agent, text);
      await status(agent, "idle");
    },
    async approve(owner, agent) {
      await owner.status(agent, "needs-you");
      await shows(agent, cli.asks);
      await press(owner, agent, "\r", (text) => !cli.asks.test(text));
    },
    /** Takes Codex's question about a folder whose settings Pond has turned off. */
    async openRestricted(owner, agent) {
      await shows(agent, RESTRICTED);
      await press(owner, agent, "\r", (text) => !RESTRICTED.test(text));
    },
    /** Waits until its input box holds exactly this one line. */
    showsDraft: (agent, text) => shows(agent, RegExp(`\\n${cli.sign}.${text} *\\n(─|\\n  \\S)`)),
    /** Lets the CLI's program start only after this shell code. */
    before(code) {
      const real = Deno.readTextFileSync(`${world.home}/tools/${id}`).trimEnd().split("\n").at(-1);
      world.write(`tools/${id}`, `#!/bin/sh\n${code}\n${real}\n`);
    },
    touch: (name) => `touch ${quote(`${world.home}/${name}`)}`,
  };
}

/** A `worldTest` for each CLI. Its body gets the world, the CLI and the test's context. */
export function cliTest(name, options, body) {
  if (!body) [options, body] = [{}, options];
  for (const [id, cli] of Object.entries(CLIS)) {
    worldTest(`${cli.name}: ${name}`, options, (world, t) => body(world, cliIn(world, id), t));
  }
}
