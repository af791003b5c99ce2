/** Where Pond is. This file has types, since the benchmarks import it. */
import { join, resolve } from "node:path";

export const ROOT: string = join(import.meta.dirname!, "../..");
/** What scripts/test has just built, for tests that look inside an executable. */
export const BUNDLED: string = join(ROOT, "dist");
/** The install under test. `POND_TEST_INSTALL` names another, such as a compiled one. */
export const INSTALL: string = resolve(Deno.env.get("POND_TEST_INSTALL") ?? BUNDLED);
