/** Giving a running agent a prompt, and the files that go with one. */
import { Buffer } from "node:buffer";
import * as z from "zod";
import * as checked from "../../../base/text/checked.ts";
import { parseArguments } from "../../../protocol/messages.ts";
import { anAgent, command, CONTROL, OWNER_OR_SHELL, owners } from "../../callers/command.ts";
import type { Caller } from "../../callers/identify.ts";
import { isRefusal, refusal } from "../../refusals.ts";
import type { Agent } from "../agent.ts";
import { placeAttachments } from "../attachments.ts";
import { sendPrompt } from "../guarded_write.ts";
import type { LifecycleHost } from "../host.ts";
import { Attached, Upload, withMentions } from "../uploads.ts";

/** The text may be empty beside an attachment. */
const aPrompt = anAgent.extend({ text: checked.Prompt, attachments: Attached });

export function promptCommands(
  { agents, queues, uploads }: Pick<LifecycleHost, "agents" | "queues" | "uploads">,
) {
  /** Puts the attachments in place for `use`, and takes them back if it is refused. */
  async function withFiles<Result>(
    { id, text, attachments }: z.infer<typeof aPrompt>,
    caller: Caller,
    use: (agent: Agent, prompt: string) => Result,
  ): Promise<Awaited<Result>> {
    const agent = agents.get(id);
    if (attachments.length > 0) {
      if (caller.kind === "agent") throw refusal("not-for-agents");
      agent.requireWorktree();
    }
    const files = await uploads.open(attachments);
    const { text: prompt } = parseArguments(z.object({ text: checked.TypedText }), {
      text: withMentions(text, files, agent.cli),
    });
    if (files.length === 0) return await use(agent, prompt);
    const folder = agent.workingFolder;
    await placeAttachments(folder, files);
    try {
      const result = await use(agent, prompt);
      await uploads.discard(attachments);
      return result;
    } catch (error) {
      if (!isRefusal(error, "write-unconfirmed")) {
        for (const { path } of files) await Deno.remove(`${folder}/${path}`).catch(() => {});
      }
      throw error;
    }
  }

  return {
    "agent.send": command({
      wants: "send an agent a prompt",
      isPrompt: true,
      access: CONTROL,
      target: "id",
      args: aPrompt,
      run: (args, { caller, asker }) =>
        withFiles(args, caller, (agent, text) => sendPrompt(agent, text, asker.signal)),
    }),
    /** Unlike `agent.send`, it returns at once. */
    "queue.add": command({
      wants: "queue a prompt",
      isPrompt: true,
      access: CONTROL,
      target: "id",
      args: aPrompt,
      run: (args, { caller }) =>
        withFiles(args, caller, (agent, text) => queues.add(agent, { text })),
    }),
    "queue.edit": owners(
      "edit a queued prompt",
      aPrompt.extend({ item: checked.Uuid }),
      (args, { caller }) =>
        withFiles(args, caller, (agent, text) => queues.of(agent).edit(args.item, text)),
    ),
    /** One piece of a file, in order. The caller makes up `upload`. */
    "upload.add": command({
      wants: "attach a file",
      access: OWNER_OR_SHELL,
      args: z.object({ upload: checked.Uuid, base64: z.string() }),
      run: ({ upload, base64 }, { caller }) =>
        uploads.add(upload, Buffer.from(base64, "base64"), { lasts: caller.kind === "owner" }),
    }),
    /** After the last piece. A file that no agent can take is refused, and dropped. */
    "upload.check": command({
      wants: "attach a file",
      access: OWNER_OR_SHELL,
      args: Upload,
      async run(upload) {
        const [{ kind }] = await uploads.open([upload]).catch(async (error) => {
          await uploads.discard([upload]);
          throw error;
        });
        return { kind };
      },
    }),
    "upload.discard": command({
      wants: "drop an attachment",
      access: OWNER_OR_SHELL,
      args: z.object({ upload: checked.Uuid }),
      run: (upload) => uploads.discard([upload]),
    }),
    /** Gives the text that names them, for the owner to paste. */
    "agent.attach": owners(
      "give an agent a file",
      anAgent.extend({ attachments: Attached }),
      (args, { caller }) => withFiles({ ...args, text: "" }, caller, (_, text) => ({ text })),
    ),
  };
}
