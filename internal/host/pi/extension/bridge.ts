// This extension joins pi to mull. "mull setup pi" writes it, and "mull uninstall" removes it.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { anotherReply, type Context, callMull, type Reply, type Report, textOf } from "./protocol.ts";

interface Settings {
	/** hook is a command for a shell. */
	hook: string;
	everyTool: boolean;
}

declare const settings: Settings;

const hookTimeout = 5000;
const watchedTools = ["bash", "edit", "write"];

/** tell never fails, since mull must not be in the way of a session. */
async function tell(ctx: Context, report: Report): Promise<Reply> {
	try {
		const reply = await callMull(["/bin/sh", "-c", `exec ${settings.hook}`], hookTimeout, ctx, report);
		if (reply.toUser && ctx.hasUI) ctx.ui.notify(reply.toUser, "info");
		return reply;
	} catch {
		return {};
	}
}

function hidden(content: string) {
	return { customType: "mull", content, display: false };
}

/** describeToEditor keeps the variables by which mull, started by Ctrl+G, knows its conversation. */
function describeToEditor(pi: ExtensionAPI) {
	pi.on("session_start", (_, ctx) => {
		process.env.MULL_PI_SESSION = ctx.sessionManager.getSessionId();
		process.env.MULL_PI_TRANSCRIPT = ctx.sessionManager.getSessionFile() ?? "";
		process.env.MULL_PI_DIR = ctx.cwd;
		process.env.MULL_PI_STATUS = "";
	});
	pi.on("agent_start", () => void (process.env.MULL_PI_STATUS = "running"));
	pi.on("agent_settled", () => void (process.env.MULL_PI_STATUS = ""));
	pi.on("ui_prompt_start", () => void (process.env.MULL_PI_STATUS = "asking"));
	pi.on("ui_prompt_end", (_, ctx) => void (process.env.MULL_PI_STATUS = ctx.isIdle() ? "" : "running"));
}

function reportSessions(pi: ExtensionAPI) {
	pi.on("session_start", async (event, ctx) => {
		// "pi --continue" and a reload do not say that the conversation has a past.
		const hasPast = ctx.sessionManager.getBranch().some((entry) => entry.type === "message");
		const start = hasPast && event.reason !== "fork" ? "resume" : event.reason;
		const { toModel } = await tell(ctx, { event: "start", start });
		if (toModel) pi.sendMessage(hidden(toModel), { deliverAs: "nextTurn" });
	});
	pi.on("session_compact", async (event, ctx) => {
		const { toModel } = await tell(ctx, { event: "start", start: "compact" });
		// Steering after the turn's last reply would force another one.
		if (toModel) pi.sendMessage(hidden(toModel), { deliverAs: event.willRetry ? "steer" : "nextTurn" });
	});
	pi.on("session_shutdown", async (event, ctx) => {
		if (event.reason !== "reload") await tell(ctx, { event: "end" });
	});
}

function reportTurns(pi: ExtensionAPI) {
	let lastReply = "";
	let forced = false;
	pi.on("before_agent_start", async (event, ctx) => {
		// A turn that another extension starts has no prompt.
		if (!("prompt" in event)) return;
		const { toModel } = await tell(ctx, { event: "prompt", prompt: event.prompt });
		return toModel ? { message: hidden(toModel) } : undefined;
	});
	pi.on("input", async (event, ctx) => {
		// What is typed in the middle of a turn starts no agent.
		if (!event.streamingBehavior || event.source === "extension") return;
		const { toModel } = await tell(ctx, { event: "prompt", prompt: event.text });
		if (toModel) pi.sendMessage(hidden(toModel), { deliverAs: event.streamingBehavior });
	});
	pi.on("message_end", ({ message }) => {
		if (message.role === "assistant") lastReply = textOf(message.content);
	});
	pi.on("agent_before_settle", async (event, ctx) => {
		if (event.outcome !== "completed") return;
		const reply = await tell(ctx, { event: "stop", lastReply, forced });
		const feedback = [reply.reason, reply.toModel].filter(Boolean).join("\n\n");
		if (!feedback) return;
		forced = true;
		return anotherReply(event, feedback, false);
	});
	pi.on("agent_settled", () => void (forced = false));
}

function reportCalls(pi: ExtensionAPI) {
	const startTimes = new Map<string, number>();
	pi.on("tool_call", async (event, ctx) => {
		if (watchedTools.includes(event.toolName)) {
			const call = { id: event.toolCallId, name: event.toolName, arguments: event.input };
			const { verdict, reason = "" } = await tell(ctx, { event: "call", call });
			if (verdict === "deny") return { block: true, reason };
			if (verdict === "ask" && !ctx.hasUI) return { block: true, reason: `${reason}\nNobody is there to allow it.` };
			if (verdict === "ask") {
				const { command, path } = event.input as { command?: string; path?: string };
				const question = `${reason}\n\n${event.toolName}: ${command ?? path}`;
				if (!(await ctx.ui.confirm("Allow this call?", question))) return { block: true, reason: "Blocked by user" };
			}
		}
		startTimes.set(event.toolCallId, Date.now());
	});
	pi.on("tool_result", async (event, ctx) => {
		const millis = Date.now() - (startTimes.get(event.toolCallId) ?? Date.now());
		startTimes.delete(event.toolCallId);
		if (!settings.everyTool && !event.isError && !watchedTools.includes(event.toolName)) return;
		const call = { id: event.toolCallId, name: event.toolName, arguments: event.input };
		const output = event.isError || event.toolName === "bash" ? textOf(event.content) : "";
		const { toModel } = await tell(ctx, { event: "result", call, output, failed: event.isError, millis });
		// It is a message of its own, so that history does not take it for the command's output.
		if (toModel) pi.sendMessage(hidden(toModel), { deliverAs: "steer" });
	});
}

export default function (pi: ExtensionAPI) {
	// A pi that mull itself has started is no session of the user's.
	if (process.env.MULL_RUN) return;
	describeToEditor(pi);
	reportSessions(pi);
	reportTurns(pi);
	reportCalls(pi);
}
