/** Method calls over D-Bus, through GIO. They wait on other threads, so a hung app stalls nothing. */
import { refusal } from "../../../lib/features/computer/refusals.ts";
import { cString, readCString } from "../../../lib/os/platform/c_string.ts";

/** A string, or any other value in GVariant's text form, such as `{ literal: "uint32 0" }`. */
export type Argument = string | { literal: string };

const CALL_TIMEOUT_MS = 8000;
const MAX_CALLS_AT_ONCE = 8;
const AUTHENTICATION_CLIENT = 1;
const MESSAGE_BUS_CONNECTION = 8;
const G_IO_ERROR_TIMED_OUT = 24;

function load() {
  const get = <const Result extends Deno.NativeResultType>(result: Result) =>
    ({ parameters: ["pointer"], result }) as const;
  return Deno.dlopen("libgio-2.0.so.0", {
    g_dbus_connection_new_for_address_sync: {
      parameters: ["buffer", "u32", "pointer", "pointer", "pointer"],
      result: "pointer",
      nonblocking: true,
    },
    g_dbus_connection_call_sync: {
      parameters: [
        ...["pointer", "buffer", "buffer", "buffer", "buffer"] as const,
        ...["pointer", "pointer", "u32", "i32", "pointer", "buffer"] as const,
      ],
      result: "pointer",
      nonblocking: true,
    },
    g_dbus_connection_is_closed: get("i32"),
    g_io_error_quark: { parameters: [], result: "u32" },
    g_error_matches: { parameters: ["pointer", "u32", "i32"], result: "i32" },
    g_error_free: get("void"),
    g_variant_parse: {
      parameters: ["pointer", "buffer", "pointer", "pointer", "pointer"],
      result: "pointer",
    },
    g_variant_unref: get("void"),
    g_variant_classify: get("i32"),
    g_variant_n_children: get("usize"),
    g_variant_get_child_value: { parameters: ["pointer", "usize"], result: "pointer" },
    g_variant_get_string: { parameters: ["pointer", "pointer"], result: "pointer" },
    g_variant_get_boolean: get("i32"),
    g_variant_get_int32: get("i32"),
    g_variant_get_uint32: get("u32"),
    g_variant_get_double: get("f64"),
  }).symbols;
}

let gio: ReturnType<typeof load>;

export class Bus {
  #running = 0;
  #waiting: (() => void)[] = [];
  /** When each peer last failed to answer. */
  #timedOut = new Map<string, number>();

  private constructor(private connection: Deno.PointerObject) {}

  /** Null when nothing answers there. */
  static async open(address: string): Promise<Bus | null> {
    try {
      gio ??= load();
    } catch {
      throw refusal("computer-libraries");
    }
    const flags = AUTHENTICATION_CLIENT | MESSAGE_BUS_CONNECTION;
    const connection = await gio.g_dbus_connection_new_for_address_sync(
      cString(address),
      flags,
      null,
      null,
      null,
    );
    return connection && new Bus(connection);
  }

  get isClosed(): boolean {
    return gio.g_dbus_connection_is_closed(this.connection) !== 0;
  }

  /** The values of the reply, or null for an error. `method` includes its interface. */
  async call<Reply extends unknown[]>(
    { peer, path }: { peer: string; path: string },
    method: string,
    ...args: Argument[]
  ): Promise<Reply | null> {
    const asked = performance.now();
    if (this.#running < MAX_CALLS_AT_ONCE) this.#running++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const parameters = args.length === 0 ? null : tupleOf(args);
    try {
      // Or each of a thousand queued calls would wait out its own time.
      if ((this.#timedOut.get(peer) ?? -1) > asked) throw refusal("computer-unresponsive");
      const dot = method.lastIndexOf(".");
      const names = [peer, path, method.slice(0, dot), method.slice(dot + 1)].map(cString);
      const failure = new BigUint64Array(1);
      const reply = await gio.g_dbus_connection_call_sync(
        this.connection,
        ...[names[0], names[1], names[2], names[3]] as const,
        ...[parameters, null, 0, CALL_TIMEOUT_MS, null, failure] as const,
      );
      if (reply) return consume(reply) as Reply;
      const error = Deno.UnsafePointer.create(failure[0]);
      const isLate = error &&
        gio.g_error_matches(error, gio.g_io_error_quark(), G_IO_ERROR_TIMED_OUT);
      if (error) gio.g_error_free(error);
      if (!isLate) return null;
      this.#timedOut.set(peer, performance.now());
      throw refusal("computer-unresponsive");
    } finally {
      if (parameters) gio.g_variant_unref(parameters);
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }
}

function textOf(argument: Argument): string {
  return typeof argument === "string"
    ? `'${argument.replace(/['\\]/g, "\\$&")}'`
    : argument.literal;
}

function tupleOf(args: Argument[]): Deno.PointerValue {
  const text = `(${args.map(textOf).join(",")}${args.length === 1 ? "," : ""})`;
  return gio.g_variant_parse(null, cString(text), null, null, null);
}

/** Converts a value and releases it. Tuples, arrays and dictionary entries all become arrays. */
function consume(variant: Deno.PointerValue): unknown {
  try {
    const kind = String.fromCharCode(gio.g_variant_classify(variant));
    if ("sog".includes(kind)) return readCString(gio.g_variant_get_string(variant, null));
    if (kind === "b") return gio.g_variant_get_boolean(variant) !== 0;
    if (kind === "i") return gio.g_variant_get_int32(variant);
    if (kind === "u") return gio.g_variant_get_uint32(variant);
    if (kind === "d") return gio.g_variant_get_double(variant);
    if (!"va({".includes(kind)) return null;
    const children = Array.from(
      { length: Number(gio.g_variant_n_children(variant)) },
      (_, index) => consume(gio.g_variant_get_child_value(variant, BigInt(index))),
    );
    return kind === "v" ? children[0] : children;
  } finally {
    gio.g_variant_unref(variant);
  }
}
