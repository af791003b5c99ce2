import type { Subcommand } from "../../core/callers/subcommand.ts";
import { refusal } from "../../core/refusals.ts";
import { revoke } from "../../os/process/own.ts";
import { OFFER_VARIABLE } from "./shim.ts";

export const dependencies: Subcommand = {
  usage: "[--reports DIR -- WORD...]",
  summary: "For a setup command: reuse the packages of an earlier one",
  options: {
    "--reports": { value: "DIR", about: "Where to note what it did for npm's arguments" },
  },
  operands: [0, Infinity],
  async run({ operands, value, env }) {
    revoke("net");
    if (!env[OFFER_VARIABLE]) throw refusal("bad-usage", "Pond runs this command itself.");
    const [{ Offer }, { install }, { makeReady }] = await Promise.all([
      import("./api.ts"),
      import("./install.ts"),
      import("./copies.ts"),
    ]);
    const offer = Offer.parse(JSON.parse(env[OFFER_VARIABLE]));
    const reports = value("--reports");
    if (reports) Deno.exit(await install(operands, { offer, reports, env }));
    const stamps = await makeReady(offer, offer.sets[0]);
    return { json: stamps, text: stamps ?? "", failed: !stamps };
  },
};
