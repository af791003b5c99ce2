/** For tests of the sealed settings through the daemon. */

export const linux = { linuxOnly: "a private keyring needs D-Bus" };
export const SAFE = { mode: "manual", assistiveGrants: false };

/** Restarts the daemon after `meanwhile`, and returns the owner once the settings have loaded. */
export async function reopen(world, meanwhile = () => {}) {
  await world.json(["daemon", "stop"]);
  await meanwhile();
  const owner = await world.owner();
  await owner.call("project.add", { repo: world.repo });
  await owner.call("settings.reload");
  await owner.call("state.watch");
  return owner;
}

export const valuesOf = ({ state }) => ({
  mode: state.projects[0].permissionMode,
  assistiveGrants: state.assistiveGrants,
});
export const noticesOf = ({ state }) => state.notices.map(({ id }) => id);
export const setMode = (world, owner, mode) =>
  owner.call("settings.permissionMode", { repo: world.repo, mode });
