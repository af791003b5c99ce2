import assert from "node:assert/strict";
import { isOverruled } from "./profile.ts";

Deno.test("an administrator's choice of sandbox is noticed", () => {
  const cases = [
    [{}, {}, [false, false]],
    [{ allowed_sandbox_modes: ["read-only", "workspace-write"] }, { model: "a" }, [false, false]],
    [{ allowed_sandbox_modes: ["read-only"] }, {}, [false, true]],
    [{ allowed_permission_profiles: { ":workspace": true } }, {}, [true, true]],
    [{}, { sandbox_mode: "read-only" }, [true, true]],
    [{}, { default_permissions: ":workspace" }, [true, true]],
  ];
  for (const [required, managed, expected] of cases) {
    const found = [false, true].map((mayWrite) => isOverruled({ required, managed }, mayWrite));
    assert.deepEqual(found, expected);
  }
});
