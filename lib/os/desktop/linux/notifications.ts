/** Notifications through org.freedesktop.Notifications on the session bus. */
import { Queue } from "../../../base/async/queue.ts";
import { cString, readCString } from "../../platform/c_string.ts";
import type { DesktopNotification, Notifier, NotifierListener } from "../desktop.ts";
import { loadGio } from "./native.ts";
import { glibRest } from "./rest.ts";

const SERVICE = cString("org.freedesktop.Notifications");
const PATH = cString("/org/freedesktop/Notifications");
const SESSION_BUS = 2;
const CALL_TIMEOUT_MS = 5000;
const P = "pointer";

export class BusNotifier implements Notifier {
  #gio = loadGio();
  #rest = glibRest(this.#gio);
  #bus: Deno.PointerValue;
  /** The server's id for each key that is showing. */
  #shown = new Map<string, number>();
  #replies = new Map<bigint, (id: number | null) => void>();
  #lastCall = 0n;
  /** Calls go one at a time, since replacing or closing needs the id from an earlier reply. */
  #queue = new Queue();
  #queued = 0;

  #replied = new Deno.UnsafeCallback(
    { parameters: [P, P, "usize"], result: "void" },
    (bus, result, call) => {
      const reply = this.#gio.g_dbus_connection_call_finish(bus, result, null);
      this.#replies.get(BigInt(call))?.(reply && this.#leadingId(reply));
      this.#replies.delete(BigInt(call));
      if (reply) this.#gio.g_variant_unref(reply);
    },
  );

  #signalled = new Deno.UnsafeCallback(
    { parameters: [P, P, P, P, P, P], result: "void" },
    (_bus, _sender, _path, _interface, name, values) => {
      const id = this.#leadingId(values);
      const key = [...this.#shown].find(([, shown]) => shown === id)?.[0];
      if (key === undefined) return;
      if (readCString(name) === "ActionInvoked") this.listener.clicked(key);
      if (readCString(name) === "NotificationClosed") {
        this.#inTurn(() => this.#shown.get(key) === id && this.#shown.delete(key));
      }
    },
  );

  constructor(private listener: NotifierListener) {
    this.#bus = this.#gio.g_bus_get_sync(SESSION_BUS, null, null);
    if (!this.#bus) return;
    this.#gio.g_dbus_connection_set_exit_on_close(this.#bus, 0);
    this.#gio.g_dbus_connection_signal_subscribe(
      this.#bus,
      SERVICE,
      SERVICE,
      null,
      PATH,
      null,
      0,
      this.#signalled.pointer,
      null,
      null,
    );
    this.#pump();
  }

  show({ key, title, body }: DesktopNotification): void {
    this.#inTurn(async () => {
      const id = await this.#call("Notify", [
        quote("Pond"),
        `uint32 ${this.#shown.get(key) ?? 0}`,
        quote(""),
        quote(title),
        // A server reads markup in the body, and none in the title.
        quote(body.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")),
        `["default", "Open"]`,
        `{"desktop-entry": <"pond">}`,
        "int32 -1",
      ]);
      if (id !== null) this.#shown.set(key, id);
    });
  }

  withdraw(key: string): void {
    this.#inTurn(async () => {
      const id = this.#shown.get(key);
      if (this.#shown.delete(key)) await this.#call("CloseNotification", [`uint32 ${id}`]);
    });
  }

  async close(): Promise<void> {
    await this.#inTurn(() => [...this.#shown.keys()].forEach((key) => this.withdraw(key)));
    await this.#inTurn(() => {});
  }

  async #pump(): Promise<void> {
    for (;; await this.#rest.take()) while (this.#gio.g_main_context_iteration(null, 0));
  }

  async #inTurn(job: () => unknown): Promise<void> {
    this.#queued++;
    await this.#queue.run(job);
    if (--this.#queued === 0 && this.#shown.size === 0) this.listener.idle();
  }

  /** `values` are in GVariant's text form. Resolves to the id in the reply, if there is one. */
  #call(method: string, values: string[]): Promise<number | null> {
    if (!this.#bus) return Promise.resolve(null);
    const tuple = cString(`(${values.join(", ")}${values.length === 1 ? "," : ""})`);
    const parameters = this.#gio.g_variant_parse(null, tuple, null, null, null);
    if (!parameters) return Promise.resolve(null);
    return new Promise((resolve) => {
      this.#replies.set(++this.#lastCall, resolve);
      this.#gio.g_dbus_connection_call(
        this.#bus,
        SERVICE,
        PATH,
        SERVICE,
        cString(method),
        parameters,
        null,
        0,
        CALL_TIMEOUT_MS,
        null,
        this.#replied.pointer,
        this.#lastCall,
      );
      this.#gio.g_variant_unref(parameters);
      this.#rest.cutShort();
    });
  }

  #leadingId(tuple: Deno.PointerValue): number | null {
    if (!readCString(this.#gio.g_variant_get_type_string(tuple)).startsWith("(u")) return null;
    const child = this.#gio.g_variant_get_child_value(tuple, 0n);
    const id = this.#gio.g_variant_get_uint32(child);
    this.#gio.g_variant_unref(child);
    return id;
  }
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
