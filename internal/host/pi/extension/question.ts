// This extension gives a model one tool, through which it answers a single question. pi checks the answer's form.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { anotherReply } from "./protocol.ts";

interface Settings {
	tool: string;
	schema: object;
}

declare const settings: Settings;

export default function (pi: ExtensionAPI) {
	let isAnswered = false;
	pi.registerTool({
		name: settings.tool,
		label: "Answer",
		description: "Give your answer. Call this exactly once.",
		parameters: settings.schema,
		async execute(_, answer) {
			isAnswered = true;
			return { content: [{ type: "text", text: "Received." }], details: { answer }, terminate: true };
		},
	});
	// mull ends the process if this goes on for too many rounds.
	pi.on("agent_before_settle", (event) => {
		if (isAnswered || event.outcome !== "completed") return;
		return anotherReply(event, `Give your answer by calling the ${settings.tool} tool.`, false);
	});
}
