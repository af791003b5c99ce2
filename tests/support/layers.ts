/** The layers of docs/architecture.md, as rules over imports. An edge is `[from, to]`. */
import { globSync } from "node:fs";
import { basename } from "node:path";
import { ROOT } from "./install.ts";

/** The top folders that each may import, beside itself. */
export const MAY_IMPORT = {
  bins: ["helper", "lib", "relay"],
  helper: ["lib"],
  lib: [],
  relay: ["lib"],
  ui: ["lib"],
};

/** In these folders, a folder imports only those before it. */
const ORDERS = {
  "lib": ["base", "os", "protocol", "core", "clis", "features", "apps"],
  "lib/core": [
    "git",
    "terminal",
    "store",
    "settings",
    "sheets",
    "callers",
    "sandbox",
    "worktrees",
    "agents",
  ],
};

/** The folders in lib of the features and the agent CLIs. Each may have one of its name in ui. */
export const FEATURE_FOLDERS = globSync("lib/{features,clis}/*/", { cwd: ROOT });

function isPageFeature(path) {
  return FEATURE_FOLDERS.some((folder) => path.startsWith(`ui/${basename(folder)}/`));
}

/** The rest of the page knows features only through the registry. */
function keepsPageApart(from, to) {
  if (!from.startsWith("ui/") || isPageFeature(from)) return true;
  if (isPageFeature(to)) return from === "ui/features.ts" && to.endsWith("/feature.tsx");
  return !to.startsWith("lib/features/");
}

/** Undefined outside `parent`'s folders, and -1 in one that has no place in its order. */
function rank(path, parent) {
  const [, folder] = path.match(`^${parent}/([^/]+)/`) ?? [];
  return folder && ORDERS[parent].indexOf(folder);
}

function isAllowed(from, to) {
  const [top, other] = [from, to].map((path) => path.split("/")[0]);
  if (top !== other && !MAY_IMPORT[top].includes(other)) return false;
  if (to.startsWith("lib/clis/") && !/^lib\/(clis|apps)\//.test(from)) return false;
  if (!keepsPageApart(from, to)) return false;
  return Object.keys(ORDERS).every((parent) =>
    rank(from, parent) !== -1 && !(rank(from, parent) < rank(to, parent))
  );
}

export function breaches(edges) {
  return edges.filter(([from, to]) => !isAllowed(from, to)).map((edge) => edge.join(" > "));
}

/** Each import, as one between the two entries of the deepest folder that holds both its ends. */
export function folderGraph(edges) {
  const graph = new Map();
  for (const edge of edges) {
    const [a, b] = edge.map((path) => path.split("/"));
    const depth = a.findIndex((name, index) => name !== b[index]) + 1;
    const [from, to] = [a, b].map((names) => names.slice(0, depth).join("/"));
    graph.set(from, (graph.get(from) ?? new Set()).add(to));
  }
  return graph;
}

export function cycles(graph) {
  const found = [];
  const seen = new Set();
  function visit(node, trail) {
    if (trail.includes(node)) found.push([...trail.slice(trail.indexOf(node)), node].join(" > "));
    if (seen.has(node)) return;
    seen.add(node);
    for (const to of graph.get(node) ?? []) visit(to, [...trail, node]);
  }
  for (const node of graph.keys()) visit(node, []);
  return found;
}
