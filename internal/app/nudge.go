package app

import (
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/project/config"
	"mull/internal/recall/given"
)

// The nudge asks the agent to reflect once a session has built up enough pressure.
// Pressure is turns plus friction, and each kind of friction is worth some turns.
const (
	nudgeThreshold = 17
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

// Nudge counts an event of a session, and returns the words for the model if it is time. It opens no index.
func (a *App) Nudge(event host.HookEvent) (string, error) {
	mode := a.Config.Get(config.Nudge)
	if mode == config.NudgeOff || event.Moment == host.AfterTool || event.Unattended {
		return "", nil
	}
	said := ""
	err := a.updatePressure(event.Session, func(p *pressure) {
		p.countTranscript(a.History.Transcripts(), event.Transcript)
		if event.Moment == host.Prompted {
			p.countPrompt(event.Prompt)
		}
		if p.due() {
			said = nudgeWords(mode, event)
		}
		if said != "" {
			p.coolDown()
		}
	})
	// An error silences the nudge, since one that cannot be remembered would come every turn.
	if said == "" || err != nil {
		return "", err
	}
	return said, a.Given(event.Session).Record(given.Nudge, said, nil, a.Clock.Now())
}

// NoteSessionStart corrects what mull remembers of a session that does not start afresh. It comes before the briefing.
func (a *App) NoteSessionStart(event host.HookEvent) {
	if event.Start == host.Compacted {
		// The session may have lost what it was told, so it can be told again.
		a.Given(event.Session).Reset()
	}
	if event.Start == host.Forked && !event.Unattended {
		// The records that a fork has copied must not count towards its nudge.
		_ = a.updatePressure(event.Session, func(p *pressure) { p.Forked = true })
	}
}

func (a *App) updatePressure(session string, change func(*pressure)) error {
	paths := a.Dirs.Paths()
	path := paths.SessionPressure(session)
	return safefile.Locked(paths.SessionsLock(), func() error {
		var p pressure
		if jsondoc.ReadFile(path, &p) != nil {
			p = pressure{}
		}
		change(&p)
		return safefile.WriteUnsynced(path, jsondoc.Marshal(p))
	})
}

func (p *pressure) turns() int { return max(p.TranscriptTurns, p.HookTurns) }

func (p *pressure) countTranscript(library transcript.Library, path string) {
	activity, err := p.Advance(library, path)
	if p.Forked && err == nil {
		p.Forked = false
		return
	}
	p.TranscriptTurns += activity.Prompts
	if p.turns() >= p.BuildsFrom {
		p.Friction += frictionOf(activity)
	}
	if activity.Reflected {
		p.coolDown()
	}
}

func frictionOf(activity history.Activity) float64 {
	failures := min(activity.Failures, maxFailuresPerTurn*max(1, activity.Prompts))
	return interruptWorth*float64(activity.Interrupts) +
		rejectionWorth*float64(activity.Rejections) +
		correctionWorth*float64(activity.Corrections) +
		failureWorth*float64(failures)
}

func (p *pressure) countPrompt(prompt host.Prompt) {
	if prompt.Kind == host.Notification {
		return
	}
	p.HookTurns++
	if prompt.Skill == "reflection" {
		p.coolDown()
	}
}

func (p *pressure) due() bool {
	turns := p.turns() - p.BuildsFrom
	return turns >= earliestTurn && float64(turns)+p.Friction >= nudgeThreshold
}

func (p *pressure) coolDown() {
	p.BuildsFrom = p.turns() + cooldownTurns
	p.Friction = 0
}

// nudgeWords returns "" at a moment that is wrong for a nudge, which then waits for a better one.
func nudgeWords(mode string, event host.HookEvent) string {
	if event.Planning {
		return "" // The agent could not write a seed.
	}
	if mode == config.NudgeQuiet && event.Moment == host.Prompted && event.Prompt.Kind == host.Typed {
		return quietNudge
	}
	if mode == config.NudgeStop && event.Moment == host.Stopped && isFinished(event) {
		return stopNudge
	}
	return ""
}

// isFinished reports whether the agent has stopped because its work is done.
func isFinished(stop host.HookEvent) bool {
	return !stop.ForcedReply && !stop.BackgroundWork && !endsWithQuestion(stop.LastReply)
}
