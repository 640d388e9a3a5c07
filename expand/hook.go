package expand

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"mull/internal/host/claude"
	"mull/internal/plan/guard"
	"mull/internal/project"
)

// HookCommand is the hidden mull command that a run's hooks call, with the run's folder.
const HookCommand = "run-hook"

const (
	askTool     = "AskUserQuestion"
	refusalLead = "Refused by mull: "
	// maxFeedbackRounds is per user message.
	maxFeedbackRounds = 2
	maxFaultsSent     = 20
)

// Hook answers one hook call of the run in dir. On an error the caller must exit
// non-zero, which makes the guard refuse the tool call.
func Hook(dir string, in io.Reader, out io.Writer) error {
	var payload struct {
		claude.HookPayload
		Cost struct {
			USD float64 `json:"total_cost_usd"`
		} `json:"cost"`
	}
	if err := json.NewDecoder(in).Decode(&payload); err != nil {
		return fmt.Errorf("cannot read the hook's payload: %w", err)
	}
	f := folder(dir)
	run, err := f.readManifest()
	if err != nil {
		return fmt.Errorf("cannot read the run: %w", err)
	}
	var reply claude.HookReply
	switch payload.Event {
	case claude.PreToolUse:
		reply = f.judgeTool(run, payload.HookPayload)
		if payload.Tool == askTool {
			_ = f.note(journalEntry{Kind: userAsked})
		} else if run.Interactive {
			_ = f.note(journalEntry{Kind: toolCalled}) // only for the status bar
		}
	case claude.Stop:
		reply, err = f.judgeTurn(run, payload.HookPayload)
	case claude.UserPromptSubmit:
		err = f.note(journalEntry{Kind: userSpoke})
	case claude.PostToolUse:
		err = f.note(journalEntry{Kind: userAnswered})
	case claude.StopFailure:
		err = f.note(journalEntry{Kind: requestFailed, Text: payload.LastReply})
	default: // the status line
		if payload.Cost.USD > 0 {
			err = f.note(journalEntry{Kind: costReported, CostUSD: payload.Cost.USD})
		}
	}
	if err != nil || reply == (claude.HookReply{}) {
		return err
	}
	return json.NewEncoder(out).Encode(reply)
}

func (f folder) judgeTool(run manifest, payload claude.HookPayload) claude.HookReply {
	if payload.Tool == askTool {
		return claude.HookReply{}
	}
	rules := guard.Rules{Readable: []string{run.Root, string(f)}, Writable: f.plan()}
	if payload.TranscriptPath != "" && payload.SessionID != "" {
		// Claude Code parks long tool output here and tells the agent to read it.
		rules.Readable = append(rules.Readable, project.RealPath(filepath.Join(filepath.Dir(payload.TranscriptPath), payload.SessionID)))
	}
	if err := rules.Check(payload.Tool, payload.Input, payload.Dir); err != nil {
		return claude.DenyTool(refusalLead + err.Error() + ".")
	}
	return claude.AllowTool()
}

// judgeTurn either sends the plan back with its faults or lets the turn end.
func (f folder) judgeTurn(run manifest, payload claude.HookPayload) (claude.HookReply, error) {
	rounds, handedOver := f.progress()
	if !payload.ForcedReply {
		rounds = 0
	}
	plan, err := f.readPlan()
	ending := journalEntry{Kind: planHandedOver, Plan: project.Hash(plan)}
	var faults []string
	switch {
	case err != nil:
		faults = []string{err.Error()}
	case plan == "" && !run.Interactive:
		faults, ending = []string{"no plan has been written"}, journalEntry{Kind: turnEnded}
	case plan == "" || ending.Plan == handedOver:
		ending = journalEntry{Kind: turnEnded}
	default:
		checked := Plan{Text: plan, Original: run.Original}
		checked.check(run.Root)
		for _, fault := range checked.Faults {
			faults = append(faults, fault.Text)
		}
	}
	if len(faults) == 0 || rounds >= maxFeedbackRounds {
		return claude.HookReply{}, f.note(ending)
	}
	faults = faults[:min(len(faults), maxFaultsSent)]
	return claude.KeepGoing(f.feedback(faults)), f.note(journalEntry{Kind: sentBack, Text: strings.Join(faults, "; ")})
}

// progress returns the feedback rounds since the user last spoke, and the hash of the last plan handed over.
func (f folder) progress() (rounds int, handedOver string) {
	entries, _ := f.readJournal(0)
	for _, entry := range entries {
		switch entry.Kind {
		case userSpoke:
			rounds = 0
		case sentBack:
			rounds++
		case planHandedOver, planAdopted:
			handedOver = entry.Plan
		}
	}
	return rounds, handedOver
}

func (f folder) feedback(faults []string) string {
	return fmt.Sprintf("mull checked the plan and found:\n- %s\nLook at the project rather than guess, and fix %s. "+
		"Put (new) after a path that the work will create and (gone) after one that is meant to be absent. Reword a name that is not a path.", strings.Join(faults, "\n- "), f.plan())
}
