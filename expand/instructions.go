package expand

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/host/transcript"
	"mull/internal/lessons/trigger"
	"mull/internal/plan/guard"
	"mull/internal/project"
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

// material is what the templates fill in.
type material struct {
	Root      string
	PlanPath  string
	Tools     host.ToolNames
	Commands  string
	Allowed   allowance
	ImageForm string

	Interactive bool
	Guarded     bool
	Revising    bool

	// TriggerGuide is set for a seed that asks for a trigger.
	TriggerGuide string

	Seed        string
	Parked      bool
	Excerpts    []seeds.Excerpt
	Evidence    []Evidence
	Conclusions string
	Draft       string
	Turns       []transcript.Turn
}

func composeInstructions(request Request, planPath string, denied host.Denied) (string, error) {
	name := "instructions.md"
	if request.Enhance {
		name = "instructions_enhance.md"
	}
	functions := template.FuncMap{
		"fenced":   func(s string) string { return text.Fenced(text.Printable(s)) },
		"line":     text.Line,
		"numbered": numbered,
	}
	page, err := template.New(name).Funcs(functions).ParseFS(templates, name, "instructions_shared.md")
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = page.Execute(&out, gatherMaterial(request, planPath, denied))
	return out.String(), err
}

func gatherMaterial(request Request, planPath string, denied host.Denied) material {
	seed := request.Seed
	m := material{
		Root:        request.Project.Root,
		PlanPath:    planPath,
		Tools:       request.host().Tools(),
		Commands:    guard.Commands(),
		Allowed:     request.allowance(),
		ImageForm:   request.host().ImageForm(),
		Interactive: request.Interactive,
		Guarded:     !request.Config.Bool(config.SkipPermissions),
		Revising:    request.Revise != nil,
		Seed:        quoted(text.Clip(seedText(seed, request.Project.Root, denied), maxSeedLength)),
		Parked:      seed.Parked,
		Draft:       request.Draft,
		Turns:       contextTurns(request),
	}
	if strings.Contains(seed.Rationale, "Artifact: a trigger") {
		m.TriggerGuide = trigger.Guide
	}
	// A draft that is not being rewritten is only context.
	if !request.Enhance {
		m.Draft = text.Clip(strings.TrimSpace(request.Draft), maxTurnLength)
	}
	for _, anchor := range seed.Anchors[:min(len(seed.Anchors), maxAnchors)] {
		m.Excerpts = append(m.Excerpts, excerpt(anchor, m.Root, denied))
	}
	for _, piece := range request.Evidence {
		m.Evidence = append(m.Evidence, Evidence{Title: quoted(piece.Title), Text: quoted(piece.Text)})
	}
	for _, earlier := range seed.Expansions[max(0, len(seed.Expansions)-lastConclusions):] {
		m.Conclusions += fmt.Sprintf("%s: %s\n", earlier.Timestamp, quoted(text.Clip(earlier.Conclusion, maxTurnLength)))
	}
	return m
}

// seedText leaves out what an anchor quotes from a file that the agent may not read.
func seedText(seed seeds.Seed, root string, denied host.Denied) string {
	content := seed.Content()
	content.Anchors = slices.Clone(content.Anchors)
	for i, anchor := range content.Anchors {
		if project.IsSecret(anchor.Path) || denied.CoversFile(root, anchor.Path) {
			content.Anchors[i].StartText = ""
			content.Anchors[i].EndText = ""
		}
	}
	return content.Text()
}

func excerpt(anchor seeds.Anchor, root string, denied host.Denied) seeds.Excerpt {
	if anchor.Path != "" && denied.CoversFile(root, anchor.Path) {
		return seeds.Excerpt{Location: anchor.String(), Missing: "the user's rules deny reading it"}
	}
	return anchor.Excerpt(root, maxAnchorLines)
}

// quoted is for text that the agent need not copy exactly, as it must code and the user's draft.
func quoted(s string) string { return text.Inert(text.Printable(s)) }

// contextTurns returns the end of the user's conversation.
// It ignores a failure, since a plan without the conversation is better than none.
func contextTurns(request Request) []transcript.Turn {
	path := hosts.Named(request.Dirs, request.Conversation.Host).TranscriptOf(request.Conversation.ID)
	if path == "" {
		return nil
	}
	count := int(request.Config.Number(config.ContextTurns))
	turns, _ := hosts.Transcripts(request.Dirs).LastTurns(path, count)
	for i, turn := range turns {
		turns[i].Prompt = quoted(redact.Clip(turn.Prompt, maxTurnLength))
		// A reply's end holds its outcome.
		turns[i].Reply = quoted(redact.Tail(turn.Reply, maxTurnLength))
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
