/**
 * For each command, whether an agent or a shell gets anywhere with it when it names an agent that
 * is not theirs: "yes", "asks" the owner, or by default no. The order is one in which all can be
 * run. `passes` is how it ends for one who may use it, and `last` ones end the daemon.
 */
export const EXPECTED = {
  "daemon.status": { shell: "yes" },
  "daemon.stop": { shell: "yes", last: true },
  "daemon.restart": { last: true },
  "window.open": { shell: "yes" },
  "agent.new": { shell: "yes", agent: "asks" },
  "agent.list": { shell: "yes", agent: "yes" },
  "agent.wait": { shell: "yes" },
  "agent.read": { shell: "asks" },
  // The stand-in has no input box.
  "agent.send": { shell: "asks", passes: "write-dialog" },
  "agent.resume": { shell: "yes" },
  "agent.rename": {},
  "agent.pr": { shell: "yes" },
  "self.hook": { agent: "yes" },
  "self.progress": { agent: "yes" },
  "self.terminal.open": { agent: "yes" },
  "self.terminal.list": { agent: "yes" },
  "self.terminal.read": {},
  "self.terminal.write": {},
  "self.terminal.close": {},
  "state.watch": {},
  "feed.list": {},
  "project.add": {},
  "project.branches": {},
  "project.remove": {},
  "folders.complete": {},
  "link.open": {},
  "shell.open": {},
  "terminal.attach": {},
  "terminal.ack": {},
  "terminal.input": {},
  "terminal.resize": {},
  "terminal.detach": {},
  "terminal.close": {},
  "sheet.answer": {},
  "notice.dismiss": {},
  "preferences.set": {},
  "view.set": {},
  "settings.permissionMode": {},
  "settings.assistiveGrants": {},
  "settings.claudePath": {},
  "settings.reload": {},
  "agent.stop": { shell: "asks" },
};

/** Valid arguments for each command, aimed at one agent, one of its terminals and its sheet. */
export function exampleArguments(world, { agent: id, terminal, sheet }) {
  const { repo } = world;
  const other = `${world.home}/other`;
  world.git(world.home, "init", "--quiet", other);
  world.write("tools/xdg-open", "#!/bin/sh\n", 0o755);
  return {
    "agent.new": { repo },
    "agent.wait": { id, statuses: ["idle"] },
    "agent.read": { id },
    "agent.send": { id, text: "hello" },
    "agent.stop": { id },
    "agent.resume": { id },
    "agent.rename": { id, title: "Renamed" },
    "agent.pr": { id },
    "self.hook": { event: "Stop" },
    "self.progress": { text: "Working on it" },
    "self.terminal.read": { terminal },
    "self.terminal.write": { terminal, text: "true" },
    "self.terminal.close": { terminal },
    "feed.list": { agent: id },
    "project.add": { repo: other },
    "project.remove": { repo: other },
    "project.branches": { repo },
    "folders.complete": { path: "~/" },
    "link.open": { url: world.api.url },
    "shell.open": { id },
    "terminal.attach": { terminal },
    "terminal.detach": { terminal },
    "terminal.ack": { terminal, bytes: 0 },
    "terminal.input": { terminal, data: btoa("true\r") },
    "terminal.resize": { terminal, cols: 80, rows: 24 },
    "terminal.close": { terminal },
    "sheet.answer": { id: sheet, grant: "start" },
    "notice.dismiss": { id: "settings-unavailable" },
    "preferences.set": { theme: "light" },
    "view.set": { selected: id },
    "settings.permissionMode": { repo, mode: "accept-edits" },
    "settings.assistiveGrants": { enabled: true },
    "settings.claudePath": { path: "~/tools/claude" },
  };
}
