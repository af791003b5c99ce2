import { commandTable } from "../../lib/apps/daemon/commands.ts";
import { featuresOf } from "../../lib/apps/daemon/features.ts";

/** Stands for any part of the daemon: it has every member, and calling one does nothing. */
const inert = new Proxy(() => {}, { get: () => inert, apply: () => undefined });
const database = { prepare: () => ({ get() {} }) };
const core = new Proxy({ database, install: { root: "/nowhere" } }, {
  get: (parts, name) => parts[name] ?? inert,
});

/** The daemon's rows, to be read and not run. */
export const COMMANDS = commandTable(core, { features: featuresOf(core) });
