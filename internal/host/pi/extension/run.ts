// This extension makes a pi the thought agent. pi has no sandbox, so the agent gets only the tools below, and each
// asks the guard before it acts. If the extension does not load, the agent has no tools at all.
import { execFile } from "node:child_process";
import { readFile, realpath, stat, writeFile } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { anotherReply, type Call, type Context, callMull, type Reply, type Report } from "./protocol.ts";

interface Settings {
	hook: string[];
	guarded: boolean;
	/** guardFailed starts the error by which mull knows that the guard did not run. */
	guardFailed: string;
}

declare const settings: Settings;

const hookTimeout = 60_000;
const commandTimeout = 120_000;
const largestFile = 20 << 20;
const longestResult = 50_000;

interface Arguments {
	path: string;
	command: string;
	content: string;
	pattern: string;
	glob?: string;
	ignoreCase?: boolean;
	offset?: number;
	limit?: number;
}

interface Tool {
	name: string;
	description: string;
	properties: Record<string, { type: string; description: string }>;
	required: string[];
	act(args: Arguments, cwd: string, signal?: AbortSignal): Promise<string>;
}

const text = (description: string) => ({ type: "string", description });

const tools: Tool[] = [
	{
		name: "read_file",
		description: "Show a text file, with line numbers.",
		properties: {
			path: text("The file"),
			offset: { type: "integer", description: "The first line to show, from 1" },
			limit: { type: "integer", description: "How many lines to show; 2000 by default" },
		},
		required: ["path"],
		act: showFile,
	},
	{
		name: "search_text",
		description: "Search the files that git does not ignore, and show the lines that match.",
		properties: {
			pattern: text("A POSIX extended regular expression"),
			path: text("A folder or a file; the project by default"),
			glob: text("Search only the files that match, such as *.ts"),
			ignoreCase: { type: "boolean", description: "Ignore letter case" },
		},
		required: ["pattern"],
		act: search,
	},
	{
		name: "run_command",
		description: "Run a bash command in the project, such as ls, find or git log.",
		properties: { command: text("The command line") },
		required: ["command"],
		act: ({ command }, cwd, signal) => runProgram("bash", ["-c", command], cwd, signal),
	},
	{
		name: "write_file",
		description: "Write a file whole, replacing what it held.",
		properties: { path: text("The file"), content: text("All of its text") },
		required: ["path", "content"],
		act: ({ path, content }) => writeFile(path, content, { mode: 0o600 }).then(() => "Written."),
	},
];

async function showFile({ path, offset = 1, limit = 2000 }: Arguments): Promise<string> {
	const facts = await stat(path);
	if (!facts.isFile()) throw new Error(`${path} is not a file`);
	if (facts.size > largestFile) throw new Error(`${path} is too large; search it, or use head`);
	const content = await readFile(path, "utf8");
	if (content.includes("\0")) throw new Error(`${path} is not UTF-8 text`);
	const lines = content.replace(/^\uFEFF|\r?\n$/g, "").split(/\r?\n/);
	const first = Math.max(1, offset);
	const shown = lines.slice(first - 1, first - 1 + limit).map((line, i) => `${first + i}\t${line}`);
	if (shown.length < lines.length) shown.push(`(The file has ${lines.length} lines.)`);
	return shown.join("\n");
}

// pi's own grep would show .env files, and the logins in .git/config. git's follows no link and leaves .git out.
async function search({ pattern, path, glob, ignoreCase }: Arguments, _: string, signal?: AbortSignal): Promise<string> {
	const target = await realpath(path);
	if (/\/\.git(\/|$)/i.test(target)) throw new Error("git's own folder is not searched");
	const isFile = (await stat(target)).isFile();
	const inFolder = glob ? `:(glob)**/${glob}` : ".";
	const files = isFile ? `:(literal)${basename(target)}` : inFolder;
	const flags = ["--no-index", "--exclude-standard", "--no-color", "-I", "-n", "-E", ...(ignoreCase ? ["-i"] : [])];
	const args = ["-c", "core.fsmonitor=false", "grep", ...flags, "-e", pattern, "--", files, ":(exclude,glob,icase)**/.env*"];
	const found = await runProgram("git", args, isFile ? dirname(target) : target, signal);
	return found === "(exit 1)" ? "No line matches." : found;
}

function runProgram(program: string, args: string[], cwd: string, signal?: AbortSignal): Promise<string> {
	return new Promise((done) => {
		const options = { cwd, signal, timeout: commandTimeout, maxBuffer: largestFile };
		const child = execFile(program, args, options, (error, stdout, stderr) => {
			const ending = error ? `(exit ${error.code ?? error.signal})` : "";
			done(stdout + stderr + ending || "(no output)");
		});
		child.stdin?.end();
	});
}

function clipped(result: string): string {
	if (result.length <= longestResult) return result;
	return `${result.slice(0, longestResult).toWellFormed()}\n(The rest is cut. Ask for less.)`;
}

function tell(ctx: Context, report: Report): Promise<Reply> {
	return callMull(settings.hook, hookTimeout, ctx, report);
}

/** passGuard throws unless the guard, or the user whom it asks, says yes. */
async function passGuard(ctx: Context, call: Call, command: string) {
	const { verdict, reason = "" } = await tell(ctx, { event: "call", call }).catch(async (cause) => {
		const failure = `${settings.guardFailed}: ${cause.message}`;
		if (ctx.hasUI) ctx.ui.notify(failure, "error");
		throw new Error(failure);
	});
	if (verdict === "allow") return;
	if (verdict !== "ask") throw new Error(reason || `${settings.guardFailed}: it gave no verdict`);
	const isAllowed = ctx.hasUI && (await ctx.ui.confirm("Allow this command?", `${command}\n\n${reason}`));
	await tell(ctx, { event: "result", call });
	if (!isAllowed) throw new Error("The user did not allow this command.");
}

function register(pi: ExtensionAPI, { name, description, properties, required, act }: Tool) {
	pi.registerTool({
		name,
		label: name,
		description,
		parameters: { type: "object", properties, required, additionalProperties: false },
		// Two questions at once would hide each other.
		executionMode: "sequential",
		async execute(id, checked, signal, _, ctx) {
			const given = checked as unknown as Arguments;
			// The guard judges the very path that is then used.
			const args = "path" in properties ? { ...given, path: resolve(ctx.cwd, given.path ?? ".") } : given;
			if (settings.guarded) await passGuard(ctx, { id, name, arguments: args }, args.command);
			const result = await act(args, ctx.cwd, signal);
			return { content: [{ type: "text", text: clipped(result) }], details: {} };
		},
	});
}

export default function (pi: ExtensionAPI) {
	for (const tool of tools) register(pi, tool);

	let forced = false;
	let costUSD = 0;
	let failure = "";
	pi.on("before_agent_start", async (_, ctx) => void (await tell(ctx, { event: "prompt" })));
	pi.on("message_end", async ({ message }, ctx) => {
		if (message.role !== "assistant") return;
		failure = message.stopReason === "error" ? message.errorMessage || "the request failed" : "";
		costUSD += message.usage?.cost?.total ?? 0;
		// A headless pi prints its costs and its failures.
		if (ctx.hasUI) await tell(ctx, { event: "cost", costUSD });
	});
	pi.on("agent_before_settle", async (event, ctx) => {
		if (event.outcome !== "completed") return;
		const { verdict, reason = "" } = await tell(ctx, { event: "stop", forced });
		if (verdict !== "continue") return;
		forced = true;
		return anotherReply(event, reason, true);
	});
	pi.on("agent_settled", async (event, ctx) => {
		forced = false;
		if (failure && !event.aborted && ctx.hasUI) await tell(ctx, { event: "failure", lastReply: failure });
	});
}
