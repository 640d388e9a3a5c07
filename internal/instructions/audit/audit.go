// Package audit reports on all that the agent is told, and on what is wrong with it.
// Start at Auditor.Report. It only reads: a finding carries the edit that would mend it, and its caller applies that.
package audit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"mull/internal/history"
	"mull/internal/history/repeat"
	"mull/internal/host"
	"mull/internal/instructions"
	"mull/internal/instructions/tune"
	"mull/internal/text"
)

// Type is what is wrong.
type Type string

// The types of finding. The last two come from a model's reading.
const (
	DeadPath      Type = "dead_path"
	DeadImport    Type = "dead_import"
	DeadScript    Type = "dead_script"
	NeverLoaded   Type = "never_loaded"
	Duplicate     Type = "duplicate"
	CausesError   Type = "causes_error"
	StillRepeated Type = "still_repeated"
	BrokenRule    Type = "broken_rule"
	Contradiction Type = "contradiction"
)

// Place is a line of an instruction file.
type Place struct {
	// File is as the user would know it, and Path is whole.
	File string `json:"file"`
	Path string `json:"-"`
	Line int    `json:"line"`
	// Text is the line, with its secrets masked.
	Text string `json:"text"`
}

// Where is such as "CLAUDE.md:12".
func (p Place) Where() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Finding is one thing that is wrong with one line.
type Finding struct {
	Type Type `json:"type"`
	Place
	// Detail says what, in a sentence.
	Detail string `json:"detail"`
	// Reference is the dead path, import or script, as it is written.
	Reference string `json:"reference,omitempty"`
	// Other is the line that this one copies or contradicts.
	Other *Place `json:"other,omitempty"`
	// Sessions counts those that show it, for a finding from history.
	Sessions int `json:"sessions,omitempty"`
	// Rule and Trigger are those of a broken rule.
	Rule    string `json:"rule,omitempty"`
	Trigger string `json:"trigger,omitempty"`
	// Mend is nil unless one edit is sure to put it right.
	Mend *Mend `json:"-"`
}

// Mend is an edit to the file at Path.
type Mend struct {
	Path string
	Edit tune.Edit
}

// File is a row of the report.
type File struct {
	File   string        `json:"file"`
	Level  host.Level    `json:"level"`
	Kind   host.FileKind `json:"kind"`
	Loaded host.Loading  `json:"loaded"`
	// Note says when it is loaded, why it is not, or why mull has not read it.
	Note string `json:"note,omitempty"`
	// Tokens is an estimate, of the part that would be sent.
	Tokens int `json:"tokens"`
}

// Report is the outcome of an audit.
type Report struct {
	Files []File `json:"files"`
	// Tokens are those that every session starts with.
	Tokens   int       `json:"tokens"`
	Findings []Finding `json:"findings"`
	// Memories are the entries of the agent's own memory.
	Memories []Memory `json:"-"`
	// Reading is nil unless a model has read the rules.
	Reading *Ranked `json:"reading,omitempty"`
}

// Auditor has all that an audit looks at.
type Auditor struct {
	Root  string
	Files instructions.Files
	// ProjectFiles are relative to the root.
	ProjectFiles []string
	// Name shortens a path for the user.
	Name func(path string) string
	// Briefing is mull's own, and Briefed has the titles of its lessons.
	Briefing string
	Briefed  []string
	// Triggers has the flags of those that are on.
	Triggers []string
	Errors   []history.Signal
	Repeats  []Repeat
	Now      time.Time
}

// Repeat is something that the user keeps typing. WrittenIn names the file in which a model has seen it, if one has.
type Repeat struct {
	repeat.Repeat
	WrittenIn string
}

// Report finds what can be found with no model.
func (a Auditor) Report(ctx context.Context) Report {
	passages := a.passages()
	report := Report{Files: a.rows(), Memories: a.memories(), Findings: []Finding{}}
	for _, file := range report.Files {
		if file.Loaded == host.AtStart {
			report.Tokens += file.Tokens
		}
	}
	report.Findings = append(report.Findings, slices.Concat(
		a.causesOfErrors(passages),
		a.stillRepeated(ctx, passages),
		a.neverLoaded(),
		a.deadImports(),
		a.deadPaths(ctx, passages),
		a.deadScripts(passages),
		a.duplicates(passages),
	)...)
	return report
}

func (a Auditor) rows() []File {
	rows := []File{}
	for _, file := range a.Files {
		row := File{
			File:   a.Name(file.Path),
			Level:  file.Level,
			Kind:   file.Kind,
			Loaded: file.Loaded,
			Note:   file.Why,
			Tokens: text.Tokens(file.GivenText()),
		}
		switch {
		case file.Unread != nil:
			row.Note = "not read: " + file.Unread.Error()
		case file.CutAt > 0:
			row.Note = fmt.Sprintf("as far as line %d", file.CutAt-1)
		case file.Why == "" && file.ImportedBy != "":
			row.Note = "imported by " + a.Name(file.ImportedBy)
		}
		rows = append(rows, row)
	}
	if a.Briefing == "" {
		return rows
	}
	return append(rows, File{
		File:   "mull's briefing",
		Level:  host.LocalLevel,
		Kind:   "briefing",
		Loaded: host.AtStart,
		Tokens: text.Tokens(a.Briefing),
	})
}
