/** The service as `pond service browser` runs it, but with names that only the tests know. */
import { Socket } from "node:net";

Deno.permissions.revokeSync({ name: "ffi" });
const { serveBrowser } = await import("../../lib/features/browser/service/serve.ts");

await serveBrowser(new Socket({ fd: 3 }), {
  resolve(name) {
    Deno.writeTextFileSync(Deno.args[0], `${name}\n`, { append: true });
    return Promise.resolve(name.endsWith(".test") ? ["127.0.0.1"] : []);
  },
});
Deno.exit(0);
