import { spawn } from "node:child_process";
import type { AgentBeforeSettleEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";

export type Context = ExtensionContext;

/** Call has the shape of a toolCall block in a session's file. */
export interface Call {
	id: string;
	name: string;
	arguments: unknown;
}

/** Report is what mull is told of one event. */
export interface Report {
	event: "start" | "prompt" | "call" | "result" | "stop" | "failure" | "cost" | "end";
	start?: string;
	prompt?: string;
	call?: Call;
	output?: string;
	failed?: boolean;
	millis?: number;
	lastReply?: string;
	forced?: boolean;
	costUSD?: number;
}

/** Reply is mull's answer. */
export interface Reply {
	toModel?: string;
	toUser?: string;
	verdict?: "allow" | "deny" | "ask" | "continue";
	reason?: string;
}

/** callMull runs a hook. It rejects if the hook cannot start, fails, is too slow or prints nonsense. */
export async function callMull(command: string[], timeout: number, ctx: Context, report: Report): Promise<Reply> {
	const payload = JSON.stringify({
		...report,
		session: ctx.sessionManager.getSessionId(),
		transcript: ctx.sessionManager.getSessionFile(),
		cwd: ctx.cwd,
		unattended: !ctx.hasUI,
	});
	const printed = await new Promise<string>((done, fail) => {
		const child = spawn(command[0], command.slice(1), { stdio: ["pipe", "pipe", "ignore"], timeout });
		let output = "";
		child.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk));
		child.on("error", fail);
		child.on("close", (code, signal) => (code === 0 ? done(output) : fail(new Error(`it ended with ${code ?? signal}`))));
		// A hook that is turned off ends without reading, and that must not crash pi.
		child.stdin.on("error", () => {});
		child.stdin.end(payload);
	});
	return JSON.parse(printed || "{}");
}

/** textOf joins the text blocks of a message or a result. */
export function textOf(content: { type: string; text?: string }[] = []): string {
	return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

/** anotherReply keeps a turn from ending, and tells the model why. */
export function anotherReply(event: AgentBeforeSettleEvent, content: string, display: boolean) {
	const feedback = { type: "custom_message" as const, customType: "mull", content, display };
	return { entries: [...event.entries, feedback], continue: true };
}
