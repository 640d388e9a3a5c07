package hooks

import (
	"encoding/json"
	"strings"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/claude"
	"mull/internal/host/hosts"
	"mull/internal/host/transcript"
	"mull/internal/project/config"
	"mull/internal/recall/given"
	"mull/internal/text"
)

// Pressure is turns plus friction, in turns.
const (
	threshold      = 17
	interruptWorth = 2
	rejectionWorth = 2
	// correctionWorth comes on top of the interrupt or rejection that a correction may follow.
	correctionWorth = 3
	failureWorth    = 0.5
	// maxFailuresPerTurn keeps one ordinary edit-and-test loop from counting as a rough session.
	maxFailuresPerTurn = 4
	// earliestTurn leaves the agent something to reflect on.
	earliestTurn  = 4
	cooldownTurns = 40

	sessionMemory = 45 * 24 * time.Hour // longer than Claude Code keeps a session
)

const (
	quietNudge = "mull: once you have finished the user's request, run the reflection skill to note anything from this session that deserves a later look. Finding nothing is fine."
	stopNudge  = "mull: run the reflection skill now, to note anything from this session that deserves a later look. Finding nothing is fine."
)

// pressure is what the nudge remembers of one session. Losing it costs at most one extra nudge.
type pressure struct {
	history.Watch
	// Turns are counted twice, because a transcript may be off or lag, and a hook may be new to a session.
	TranscriptTurns int `json:"transcript_turns"`
	HookTurns       int `json:"hook_turns"`
	// BuildsFrom is the turn after which pressure builds.
	BuildsFrom int     `json:"builds_from"`
	Friction   float64 `json:"friction"`
	// Forked is set until the records copied from another session have been passed over.
	Forked bool `json:"forked,omitempty"`
}

func updatePressure(dirs config.Dirs, session string, change func(*pressure)) error {
	path := dirs.Paths().SessionPressure(session)
	return safefile.Locked(dirs.Paths().SessionsLock(), func() error {
		var p pressure
		if data, err := safefile.Read(path, safefile.MB); err != nil || json.Unmarshal(data, &p) != nil {
			p = pressure{}
		}
		change(&p)
		return safefile.WriteUnsynced(path, jsondoc.Marshal(p))
	})
}

func startPressure(dirs config.Dirs, payload claude.HookPayload) {
	if payload.Source == "fork" {
		_ = updatePressure(dirs, payload.SessionID, func(p *pressure) { p.Forked = true })
	}
}

// nudge returns the words for the model, if it is time.
func nudge(dirs config.Dirs, mode, identity string, payload claude.HookPayload) (said string, err error) {
	if mode == config.NudgeOff {
		return "", nil
	}
	// An error here silences the nudge, since one that cannot be remembered would come every turn.
	err = updatePressure(dirs, payload.SessionID, func(p *pressure) {
		p.absorb(hosts.Transcripts(dirs), payload)
		if words := wordsFor(mode, payload); p.due() && words != "" {
			said = words
			p.coolDown()
		}
	})
	if said == "" || err != nil {
		return "", err
	}
	return said, given.Open(dirs.Paths(), identity, payload.SessionID).Record(given.Nudge, said, nil, time.Now())
}

func (p *pressure) turns() int { return max(p.TranscriptTurns, p.HookTurns) }

func (p *pressure) absorb(library transcript.Library, payload claude.HookPayload) {
	activity, err := p.Advance(library, payload.TranscriptPath)
	if p.Forked && err == nil {
		activity, p.Forked = history.Activity{}, false
	}
	p.TranscriptTurns += activity.Prompts
	if p.turns() >= p.BuildsFrom {
		failures := min(activity.Failures, maxFailuresPerTurn*max(1, activity.Prompts))
		p.Friction += float64(interruptWorth*activity.Interrupts+rejectionWorth*activity.Rejections+correctionWorth*activity.Corrections) +
			failureWorth*float64(failures)
	}
	if activity.Reflected {
		p.coolDown()
	}
	if payload.Event == claude.UserPromptSubmit && !isNotification(payload.Prompt) {
		p.HookTurns++
		if strings.HasPrefix(strings.TrimSpace(payload.Prompt)+" ", "/reflection ") {
			p.coolDown()
		}
	}
}

func (p *pressure) due() bool {
	turns := p.turns() - p.BuildsFrom
	return turns >= earliestTurn && float64(turns)+p.Friction >= threshold
}

func (p *pressure) coolDown() { p.BuildsFrom, p.Friction = p.turns()+cooldownTurns, 0 }

// wordsFor returns "" at a moment that is wrong for a nudge, which then waits for a better one.
func wordsFor(mode string, payload claude.HookPayload) string {
	switch {
	case payload.PermissionMode == "plan": // where the agent cannot write a seed
		return ""
	case mode == config.NudgeQuiet && payload.Event == claude.UserPromptSubmit:
		if !isNotification(payload.Prompt) && !strings.HasPrefix(strings.TrimSpace(payload.Prompt), "/") {
			return quietNudge
		}
	case mode == config.NudgeStop && payload.Event == claude.Stop:
		if !payload.ForcedReply && len(payload.BackgroundTasks) == 0 && !endsWithQuestion(payload.LastReply) {
			return stopNudge
		}
	}
	return ""
}

func isNotification(prompt string) bool {
	return strings.HasPrefix(strings.TrimSpace(prompt), "<task-notification>")
}

var (
	question       = text.Pattern(`\?[*_)"'”\]]*(?:\s|$)|[？؟]`)
	endingQuestion = text.Pattern(`(?m)[?？؟][*_)"'”\]]* *$`)
	// option starts a paragraph of a list or a table, or one indented under an item.
	option = text.Pattern(`^(?:\s|\||[-*•] |[*_#\s]*(?:\w|Option \w+)[.):])`)
)

// endsWithQuestion looks at the last paragraph, and at lines that end in a question mark
// shortly before it, however many options come between. In doubt it says yes: the nudge can wait.
func endsWithQuestion(reply string) bool {
	var prose strings.Builder
	for line, fenced := range text.MarkdownLines(reply) {
		if !fenced {
			prose.WriteString(line)
		}
	}
	paragraphs := strings.Split(strings.TrimSpace(strings.ReplaceAll(prose.String(), "\r", "")), "\n\n")
	for i, passed := len(paragraphs)-1, 0; i >= 0 && passed < 3; i-- {
		if endingQuestion().MatchString(paragraphs[i]) || passed == 0 && question().MatchString(paragraphs[i]) {
			return true
		}
		if !option().MatchString(paragraphs[i]) {
			passed++
		}
	}
	return false
}
