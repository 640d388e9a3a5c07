package mcp

import (
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"mull/internal/history"
)

func tools() []adder {
	strategies := strings.Join(history.Strategies, ", ")
	return []adder{
		tool("recall", writes, call.recall,
			"At the start of a task, get this project's lessons and past tasks that bear on it."),
		tool("search", reads, call.search, "Search this project's lessons, seeds, past sessions and commits."),
		tool("write_seed", writes, call.writeSeed, "Note an observation that the user should look at later."),
		tool("list_seeds", reads, call.listSeeds, "List this project's seeds."),
		tool("add_lesson", writes, call.addLesson, "Keep a short, reusable rule for later sessions."),
		tool("check_progress", reads, call.checkProgress, "See how much of its budget the current task has used."),
		tool("choose_path", writes, call.choosePath, "Record the current task's strategy: "+strategies+"."),
		tool("record_outcome", writes, call.recordOutcome,
			"Record how the current task turned out: pass, fail or unknown."),
		tool("explain", reads, call.explain, "Explain the last recall: its strategy, score and evidence."),
	}
}

// access is what a tool does to mull's stores.
type access int

const (
	reads access = iota
	writes
)

// An adder adds one tool to the protocol's server.
type adder func(*sdk.Server, *server)

// A handler returns a tool's reply. The SDK makes the tool's schema from Args.
type handler[Args any] func(call, context.Context, Args) (string, error)

func tool[Args interface{ folder() string }](name string, does access, handle handler[Args], description string) adder {
	definition := &sdk.Tool{
		Name:        name,
		Description: description,
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint:    does == reads,
			DestructiveHint: new(false),
			OpenWorldHint:   new(false),
		},
	}
	return func(protocol *sdk.Server, s *server) {
		respond := func(ctx context.Context, req *sdk.CallToolRequest, args Args) (*sdk.CallToolResult, any, error) {
			reply, err := s.answer(req, args.folder(), func(c call) (string, error) { return handle(c, ctx, args) })
			return result(reply, err), nil, nil
		}
		sdk.AddTool(protocol, definition, respond)
	}
}

// where is the argument that every tool takes.
type where struct {
	Project string `json:"project,omitempty" jsonschema:"absolute path, if not the current project"`
}

func (w where) folder() string { return w.Project }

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
	Said    string   `json:"said,omitempty" jsonschema:"if the user stated it as a lasting rule: their whole sentence, exactly"`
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
