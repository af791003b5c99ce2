import assert from "node:assert/strict";
import { Admissions } from "../../lib/features/browser/service/admissions.ts";

Deno.test({
  name:
    "a page that repeats a blocked request asks the daemon once, and an allowance is never kept",
  sanitizeOps: false,
  sanitizeResources: false,
  async fn() {
    let [verdict, asked] = ["ask", 0];
    const admissions = new Admissions(() => (asked++, Promise.resolve({ verdict })));
    const url = new URL("https://a.test");
    await Promise.all([admissions.of(url), admissions.of(url)]);
    await admissions.of(url);
    assert.equal(asked, 1);

    verdict = "allow";
    admissions.forget();
    await admissions.of(url);
    await admissions.of(url);
    assert.equal(asked, 3);
  },
});
