package mcp

import (
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"mull/internal/history"
)

func tools() []func(*server, *sdk.Server) {
	return []func(*server, *sdk.Server){
		tool("recall", writes, "At the start of a task, get this project's lessons and past tasks that bear on it.", call.recall),
		tool("search", reads, "Search this project's lessons, seeds, past sessions and commits.", call.search),
		tool("write_seed", writes, "Note an observation that the user should look at later.", call.writeSeed),
		tool("list_seeds", reads, "List this project's seeds.", call.listSeeds),
		tool("add_lesson", writes, "Keep a short, reusable rule for later sessions.", call.addLesson),
		tool("check_progress", reads, "See how much of its budget the current task has used.", call.checkProgress),
		tool("choose_path", writes, "Record the current task's strategy: "+strings.Join(history.Strategies, ", ")+".", call.choosePath),
		tool("record_outcome", writes, "Record how the current task turned out: pass, fail or unknown.", call.recordOutcome),
		tool("explain", reads, "Explain the last recall: its strategy, score and evidence.", call.explain),
	}
}

type recallArgs struct {
	Prompt string `json:"prompt" jsonschema:"the user's request, in their words"`
	where
}

type searchArgs struct {
	Query string `json:"query" jsonschema:"a few words"`
	where
}

type seedArgs struct {
	Title     string   `json:"title"`
	Rationale string   `json:"rationale,omitempty" jsonschema:"what you saw, and the artifact that it should become"`
	Anchors   []string `json:"anchors,omitempty" jsonschema:"the code, as PATH[:FIRST[-LAST]]"`
	where
}

type listArgs struct {
	Filter string `json:"filter,omitempty" jsonschema:"active (the default), outdated, archived or all"`
	where
}

type lessonArgs struct {
	Rule    string   `json:"rule" jsonschema:"one line"`
	Why     string   `json:"why,omitempty"`
	Reuse   []string `json:"reuse" jsonschema:"those that hold, of general, recurs, costly (to forget) and decisive; two are needed"`
	Cost    []string `json:"cost,omitempty" jsonschema:"what learning it took much of: time, files, calls, research, clarification"`
	Paths   []string `json:"paths,omitempty" jsonschema:"files that it concerns"`
	Section string   `json:"section,omitempty" jsonschema:"gotchas (the default), decisions, pitfalls or open-work"`
	where
}

type progressArgs struct {
	Calls uint16 `json:"calls,omitempty" jsonschema:"your tool calls in this task so far"`
	where
}

type pathArgs struct {
	Strategy string `json:"strategy"`
	where
}

type outcomeArgs struct {
	Outcome string   `json:"outcome"`
	Files   []string `json:"files,omitempty" jsonschema:"the files you edited"`
	where
}

type explainArgs struct {
	Task string `json:"task,omitempty" jsonschema:"a task's id, if not the current one"`
	where
}
