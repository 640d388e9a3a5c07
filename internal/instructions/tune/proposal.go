package tune

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/text"
)

// Proposal is the edits that have passed every check, and those that have not.
type Proposal struct {
	Target  string    `json:"target"`
	Goal    string    `json:"goal,omitempty"`
	Model   string    `json:"model,omitempty"`
	Summary string    `json:"summary,omitempty"`
	Edits   []Edit    `json:"edits"`
	Skipped []Skipped `json:"skipped"`
	// Sessions, Repeats and Corrections are mull's counts of what the model was given, in so many Batches.
	Sessions    int     `json:"sessions"`
	Repeats     int     `json:"repeats"`
	Corrections int     `json:"corrections"`
	Batches     int     `json:"batches"`
	CostUSD     float64 `json:"cost_usd"`
	// Tokens is the measure where the host reports no cost.
	Tokens int64 `json:"tokens,omitempty"`

	Document *Document `json:"-"`
	// Problems are the sources that could not be read.
	Problems  []error `json:"-"`
	backupDir string
}

// Skipped is an edit that is not offered.
type Skipped struct {
	Edit   Edit   `json:"edit"`
	Reason string `json:"reason"`
}

// Overview says what the model was given, what that cost, and what it made of it.
func (p *Proposal) Overview() string {
	read := text.Count(p.Corrections, "correction") + " in " + text.Count(p.Sessions, "session")
	if p.Repeats > 0 {
		read = text.Count(p.Repeats, "repeat") + " and " + read
	}
	spent := text.Spent(p.CostUSD, p.Tokens)
	return strings.TrimSpace(fmt.Sprintf("%s read %s, for %s. %s", host.ModelAsSubject(p.Model), read, spent, p.Summary))
}

func newProposal(t Target) (*Proposal, error) {
	d, err := Read(t.Path)
	if err != nil {
		return nil, err
	}
	return &Proposal{Target: d.Path, Document: d, Edits: []Edit{}, Skipped: []Skipped{}, backupDir: t.BackupDir}, nil
}

// FromEdits checks edits that come from no model, and so need no evidence.
func FromEdits(t Target, edits []Edit) (*Proposal, error) {
	p, err := newProposal(t)
	if err != nil {
		return nil, err
	}
	return p, p.admit(edits, func(*Edit) error { return nil })
}

// admit offers the edits that can be placed and are supported, unless together they would gut the file.
func (p *Proposal) admit(edits []Edit, support func(*Edit) error) error {
	for _, edit := range edits {
		if err := p.vet(&edit, support); err != nil {
			p.Skipped = append(p.Skipped, Skipped{Edit: edit, Reason: err.Error()})
		} else {
			p.Edits = append(p.Edits, edit)
		}
	}
	_, err := p.Document.result(p.Edits)
	return err
}

// vet places an edit in the document, or says why it is skipped.
func (p *Proposal) vet(edit *Edit, support func(*Edit) error) error {
	if err := edit.place(p.Document); err != nil {
		return err
	}
	if err := support(edit); err != nil {
		return err
	}
	if slices.ContainsFunc(p.Edits, edit.clashes) {
		return errors.New("an earlier edit changes the same text")
	}
	return nil
}

// MaxEditsSize bounds a file of edits.
const MaxEditsSize safefile.Limit = 4 * safefile.MB

// Keep saves the edits, without their quotes, in the place of the last that could not be applied.
// It returns the command that applies them.
func (p *Proposal) Keep(tuner Tuner, edits []Edit) (command string, err error) {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Evidence = nil
		edits[i].Reason = ""
	}
	path := tuner.Dirs.Paths().UnappliedEdits()
	command = "mull tune --edits " + tuner.Dirs.Tilde(path)
	if !tuner.Expected(nil, p.Target) {
		command += " " + tuner.Dirs.Tilde(p.Target)
	}
	return command, MaxEditsSize.Write(path, jsondoc.Indent(map[string]any{"target": p.Target, "edits": edits}))
}
