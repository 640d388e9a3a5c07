package tune

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

//go:embed prompts
var prompts embed.FS

func prompt(name string) string {
	data, _ := prompts.ReadFile("prompts/" + name + ".md")
	return string(data)
}

// Proposal is the edits that have passed every check, and those that have not.
type Proposal struct {
	Target  string    `json:"target"`
	Goal    string    `json:"goal,omitempty"`
	Model   string    `json:"model,omitempty"`
	Summary string    `json:"summary,omitempty"`
	Edits   []Edit    `json:"edits"`
	Skipped []Skipped `json:"skipped"`
	// Sessions and Corrections are mull's counts of what the model was given, in so many Batches.
	Sessions    int     `json:"sessions"`
	Corrections int     `json:"corrections"`
	Batches     int     `json:"batches"`
	CostUSD     float64 `json:"cost_usd"`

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

// Describe names the edit in a few words.
func (e Edit) Describe() string {
	return text.Line(e.Type) + " " + fmt.Sprintf("%q", text.Clip(text.Line(strings.TrimSpace(cmp.Or(e.NewText, e.OldText))), 50))
}

// Heading is the edit's type and place.
func (e Edit) Heading() string {
	return strings.TrimSuffix(e.Type+" in "+text.Line(strings.TrimLeft(e.Section, "# ")), " in ")
}

// Overview says what the model was given, what that cost, and what it made of it.
func (p *Proposal) Overview() string {
	return strings.TrimSpace(fmt.Sprintf("%s read %s in %s, for %s. %s", p.Model, text.Count(p.Corrections, "correction"), text.Count(p.Sessions, "session"), text.Dollars(p.CostUSD), p.Summary))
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
		err := edit.place(p.Document)
		if err == nil {
			err = support(&edit)
		}
		if err == nil && slices.ContainsFunc(p.Edits, edit.clashes) {
			err = errors.New("an earlier edit changes the same text")
		}
		if err != nil {
			p.Skipped = append(p.Skipped, Skipped{edit, err.Error()})
		} else {
			p.Edits = append(p.Edits, edit)
		}
	}
	_, err := p.Document.result(p.Edits)
	return err
}

// Request is a tuning to ask a model for. Its Target has its defaults.
type Request struct {
	Target Target
	Scope  history.Scope
	// Unattended counts the cost against the daily cap.
	Unattended bool
	// Step is told of each batch, before it is sent.
	Step func(batch, batches int)
}

// Propose gathers the evidence and asks the model. It writes nothing but the cost. With no evidence it asks nothing, and Batches is 0.
// If the last reply overshoots the cap, the error is host.ErrOverBudget and the edits are there to be kept.
func (s Tuner) Propose(ctx context.Context, r Request) (*Proposal, error) {
	t := r.Target
	p, err := newProposal(t)
	if err != nil {
		return nil, err
	}
	e, err := gather(ctx, s, r.Scope, t, time.Now())
	if p.Goal, p.Model, p.Problems, p.Corrections = t.Goal, t.Model, e.problems, e.corrections; err != nil || len(e.exhibits) == 0 && (t.Goal == behaviour || len(e.context) == 0) {
		return p, err
	}
	if t.foreignModel != "" {
		p.Problems = append(p.Problems, fmt.Errorf("claude cannot run %s, so %s is asked", t.foreignModel, t.Model))
	}
	var given []Quote
	for _, x := range e.exhibits {
		given = append(given, x.Quote)
	}
	p.Sessions = sessionsIn(given)
	call := budget.Call{Purpose: budget.Tune, Model: t.Model, Project: s.Project.Identity, Unattended: r.Unattended}
	asker := s.Budget.Asker(s.Model, call, t.MaxCostUSD)
	edits, err := p.consult(ctx, asker, r, e)
	if errors.Is(err, budget.ErrDaySpent) {
		err = hint.Add(errors.New("today's cap for unattended runs is spent"), "to raise it: mull config set %s NUMBER", config.DailyCost)
	}
	if p.CostUSD = asker.SpentUSD; err != nil {
		return p, err
	}
	if err = p.admit(edits, func(edit *Edit) error { return e.support(edit, t.Goal) }); err == nil && asker.SpentUSD > asker.BudgetUSD {
		err = asker.OverBudget()
	}
	return p, err
}

// support replaces the model's quotes with the places where mull has found them.
func (e evidence) support(edit *Edit, goal string) error {
	const pattern = 2
	where := e.exhibits
	if goal != behaviour {
		where = slices.Concat(where, e.context)
	}
	edit.Evidence = locate(edit.Evidence, where)
	switch sessions := sessionsIn(edit.Evidence); {
	case redact.Text(edit.NewText) != edit.NewText:
		edit.NewText = redact.Text(edit.NewText)
		return errors.New("its new text seems to hold a secret")
	case !edit.addsRule():
	case sessions == 0:
		return errors.New("it quotes nothing that is in the evidence")
	case sessions < pattern && goal == behaviour:
		return errors.New("a new rule needs evidence from two sessions, and its quotes are from one")
	}
	return nil
}

func answerSchema() host.Schema {
	passage := host.String("Copied exactly from the file")
	return host.Object(map[string]host.Schema{
		"summary": host.String("What you found, in a sentence or two"),
		"edits": host.Array(host.Object(map[string]host.Schema{
			"type": host.String("The kind of edit", strengthen, add, remove, merge), "section": host.String("The heading that it is under"), "reason": host.String("Why"),
			"old_text": passage, "after_text": passage, "merge_sources": host.Array(passage), "new_text": host.String("Literal Markdown"),
			"evidence": host.Array(host.String("Copied exactly from the evidence")),
		}, "section", "reason", "old_text", "after_text", "merge_sources", "new_text", "evidence")),
	}, "summary")
}

// consult shows every batch the file as it is, and the edits so far, which it may back with more quotes.
func (p *Proposal) consult(ctx context.Context, asker *budget.Asker, r Request, e evidence) (edits []Edit, err error) {
	const smallestBatch = 10_000
	content, background := redact.Text(p.Document.text), join(e.context)
	texts := batches(e.exhibits, max(smallestBatch, r.Target.MaxSessionBytes-len(content)-len(background)))
	p.Batches = len(texts)
	for i, batch := range texts {
		r.Step(i+1, len(texts))
		input := strings.NewReplacer("{fileName}", redact.Text(p.Document.Name()), "{targetContent}", content, "{transcripts}", batch, "{context}", cmp.Or(background, "None.")).Replace(r.Target.template())
		if len(edits) > 0 {
			input += "\n# Proposed from other evidence\n\nThese are not in the file yet. Repeat one, with new quotes, only if this evidence supports it too.\n\n" + redact.Text(string(jsondoc.Marshal(edits))) + "\n"
		}
		var answer struct {
			Summary string
			Edits   []Edit
		}
		if err := asker.Ask(ctx, host.Question{Instructions: prompt("edits"), Input: input, Schema: answerSchema()}, &answer); err != nil {
			return nil, err
		} else if answer.Edits == nil {
			return nil, errors.New(`the model's reply is malformed: it has no "edits"`)
		}
		p.Summary = strings.TrimSpace(p.Summary + " " + redact.Clip(answer.Summary, 400))
		for _, edit := range answer.Edits {
			same := func(earlier Edit) bool {
				return earlier.Type == edit.Type && gist(earlier.NewText) == gist(edit.NewText) && (edit.Type == add || slices.Equal(earlier.anchors(), edit.anchors()))
			}
			if at := slices.IndexFunc(edits, same); at >= 0 {
				edits[at].Evidence = append(edits[at].Evidence, edit.Evidence...)
			} else {
				edits = append(edits, edit)
			}
		}
	}
	return edits, nil
}

// template is the target's prompt, with a place for whatever it has none for.
func (t Target) template() string {
	template := redact.Text(cmp.Or(t.Prompt, prompt(t.Goal)))
	for _, part := range [][2]string{{"{targetContent}", "# The file: {fileName}\n\n<file>\n{targetContent}\n</file>"}, {"{context}", "# Context\n\n{context}"}, {"{transcripts}", "# Evidence\n\n{transcripts}"}} {
		if !strings.Contains(template, part[0]) {
			template = strings.TrimRight(template, "\n") + "\n\n" + part[1] + "\n"
		}
	}
	return template
}
