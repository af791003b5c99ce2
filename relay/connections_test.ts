import assert from "node:assert/strict";
import { networkOf } from "./connections.ts";

Deno.test("an IPv6 host counts as its /64, and an IPv4 host as itself", () => {
  assert.equal(networkOf("::ffff:192.0.2.1"), networkOf("192.0.2.1"));
  assert.notEqual(networkOf("::ffff:192.0.2.1"), networkOf("::ffff:192.0.2.2"));
  assert.equal(networkOf("2001:db8::1"), networkOf("2001:db8:0:0:a:b:c:d"));
  assert.notEqual(networkOf("2001:db8::1:0:0:0:1"), networkOf("2001:db8::1"));
});
