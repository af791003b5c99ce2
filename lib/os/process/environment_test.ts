import assert from "node:assert/strict";
import { carriedEnvironment, starterEnvironment, terminalEnvironment } from "./environment.ts";

Deno.test("a terminal gets the user's DENO_DIR, and never the launcher's", () => {
  const launcher = { DENO_DIR: "/dev/null", DENO_LOG: "info", DENO_NO_UPDATE_CHECK: "1" };
  const carried = carriedEnvironment({ ...launcher, EDITOR: "vi" });
  assert.deepEqual(starterEnvironment({ ...launcher, ...carried }, []), { EDITOR: "vi" });

  const place = { pondHome: "/pond", bin: "/pond/bin", added: {} };
  assert.equal(terminalEnvironment({ DENO_DIR: "/cache" }, place).DENO_DIR, "/cache");
});
