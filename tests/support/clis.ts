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
    trust(world) {
      const config = Deno.readTextFileSync(`${world.home}/.claude.json`);
      world.write(".claude.json", config.replace(/(hasTrustDialogAccepted": ?)false/g, "$1true"));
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
    trust: (world) => configureCodex(world, `[projects."${world.repo}"]\ntrust_level = "trusted"`),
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

export function cliIn(world, id) {
  const cli = CLIS[id];
  const shows = (agent, pattern) =>
    eventually(async () => pattern.test(await world.screen(agent)), `${pattern}`)
      .catch(async (error) =>
        Promise.reject(new Error(`${error.message}\n${await world.screen(agent)}`))
      );
  return {
    ...cli,
    id,
    api: cli.api(world),
    start: (...args) => world.json(["new", "--cli", id, ...args]),
    shows,
    /** A dialog ignores keys in its first moments, and a Return too many finds an empty input box. */
    async approve(owner, agent) {
      await owner.status(agent, "needs-you");
      await shows(agent, cli.asks);
      const terminal = await owner.terminal(agent);
      await eventually(async () => {
        await owner.type(terminal, "\r");
        return !cli.asks.test(await world.screen(agent));
      });
    },
    /** Waits until its input box holds exactly this one line. */
    showsDraft: (agent, text) => shows(agent, RegExp(`\\n${cli.sign}.${text} *\\n(─|\\n  \\S)`)),
    /** Lets the CLI's program start only after this shell code. */
    before(code) {
      const real = Deno.readTextFileSync(`${world.home}/tools/${id}`).split("\n")[1];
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
