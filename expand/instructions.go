package expand

import (
	"embed"
	"fmt"
	"strings"
	"text/template"

	"mull/internal/host/hosts"
	"mull/internal/host/transcript"
	"mull/internal/plan/guard"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/redact"
	"mull/seeds"
)

//go:embed instructions*.md
var templates embed.FS

// The agent can read on for itself, so the material is bounded.
const (
	maxAnchors      = 12
	maxAnchorLines  = 80
	maxLineLength   = 400
	maxSeedLength   = 40_000
	maxTurnLength   = 3_000
	lastConclusions = 5
)

type material struct {
	Root, PlanPath, Commands       string
	Interactive, Guarded, Revising bool
	Parked                         bool
	Seed, Conclusions, Draft       string
	Excerpts                       []seeds.Excerpt
	Turns                          []transcript.Turn
}

func writeInstructions(request Request, planPath string) (string, error) {
	seed := request.Seed
	m := material{
		Root: request.Project.Root, PlanPath: planPath, Commands: guard.Commands(),
		Interactive: request.Interactive, Guarded: !request.Config.Bool(config.SkipPermissions), Revising: request.Revise != nil,
		Parked: seed.Parked,
		Seed:   text.Clip(seed.Content().Text(), maxSeedLength),
		Draft:  text.Clip(strings.TrimSpace(request.Draft), maxTurnLength),
		Turns:  contextTurns(request),
	}
	for _, anchor := range seed.Anchors[:min(len(seed.Anchors), maxAnchors)] {
		m.Excerpts = append(m.Excerpts, anchor.Excerpt(m.Root, maxAnchorLines))
	}
	for _, earlier := range seed.Expansions[max(0, len(seed.Expansions)-lastConclusions):] {
		m.Conclusions += fmt.Sprintf("%s: %s\n", earlier.Timestamp, text.Clip(earlier.Conclusion, maxTurnLength))
	}

	name := "instructions.md"
	if request.Enhance {
		name, m.Draft = "instructions_enhance.md", request.Draft
	}
	page := template.Must(template.New(name).Funcs(template.FuncMap{
		"fenced":   func(s string) string { return text.Fenced(text.Printable(s)) },
		"line":     text.Line,
		"numbered": numbered,
	}).ParseFS(templates, name, "instructions_shared.md"))
	var out strings.Builder
	err := page.Execute(&out, m)
	return out.String(), err
}

// contextTurns is best effort: a plan without the conversation is better than none.
func contextTurns(request Request) []transcript.Turn {
	path := hosts.Default(request.Dirs).TranscriptOf(request.Conversation.ID)
	if path == "" {
		return nil
	}
	turns, _ := transcript.LastTurns(path, int(request.Config.Number(config.ContextTurns)))
	for i, turn := range turns {
		// A reply's end holds its outcome.
		turns[i] = transcript.Turn{Prompt: redact.Clip(turn.Prompt, maxTurnLength), Reply: redact.Tail(turn.Reply, maxTurnLength)}
	}
	return turns
}

func numbered(excerpt seeds.Excerpt) string {
	var out strings.Builder
	for i, line := range excerpt.Lines {
		fmt.Fprintf(&out, "%4d  %s\n", excerpt.FirstLine+i, text.Clip(line, maxLineLength))
	}
	if excerpt.Omitted > 0 {
		fmt.Fprintf(&out, "      (%s more)\n", text.Count(excerpt.Omitted, "line"))
	}
	return out.String()
}
