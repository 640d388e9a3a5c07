package history

import (
	"time"

	"mull/internal/host/transcript"
)

// Outcome is what the checks after the last edit showed.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "pass"
	Failed  Outcome = "fail"
	Unknown Outcome = "unknown"
)

// fromEntire is the source of a session that is known only from checkpoints.
const fromEntire = "entire"

// Session is one conversation with an agent, its subagents included.
type Session struct {
	ID      string           `json:"id"`
	Title   string           `json:"title"`
	Project string           `json:"project"`
	Dir     string           `json:"dir"`
	Branch  string           `json:"branch"`
	Agent   transcript.Agent `json:"agent"`
	// Source is the agent's name or, for a session known only from checkpoints, "entire".
	Source     string `json:"source"`
	Transcript string `json:"transcript"`
	// SourceLost is set once the transcript has been deleted.
	SourceLost bool      `json:"source_lost" db:"lost"`
	ForkedFrom string    `json:"forked_from,omitempty" db:"parent"`
	Started    time.Time `json:"started"`
	Ended      time.Time `json:"ended"`
	Outcome    Outcome   `json:"outcome"`
	Unfinished bool      `json:"unfinished"`

	Messages    int               `json:"messages"`
	Calls       int               `json:"calls"`
	Corrections int               `json:"corrections"`
	Rejections  int               `json:"rejections"`
	Interrupts  int               `json:"interrupts"`
	Errors      int               `json:"errors"`
	Tokens      transcript.Tokens `json:"tokens"`
	// Resume is the command that continues the session, or "" if none can.
	Resume string `json:"resume"`
}

// Task is one request, with the go-aheads and tool calls that followed it.
type Task struct {
	ID       string    `json:"id"`
	Session  string    `json:"session"`
	UUID     string    `json:"uuid"`
	Line     int       `json:"line"`
	Prompt   string    `json:"prompt"`
	Branch   string    `json:"branch"`
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended"`
	Class    string    `json:"class"`
	Strategy string    `json:"strategy"`
	Outcome  Outcome   `json:"outcome"`
	// Check is the command that decided the outcome.
	Check string   `json:"check,omitempty"`
	Files []string `json:"files"`
	// Author and Part say how much of Prompt is the person's; see Typed.
	Author author `json:"-"`
	Part   string `json:"-"`
	// Direct counts the first Files, which the prompt led to before any go-ahead.
	Direct int `json:"-"`
	Calls  int `json:"calls"`
	// Research counts the calls to the web, and Questions the rounds in which the person had to say more.
	Research     int   `json:"research"`
	Questions    int   `json:"questions"`
	OutputTokens int64 `json:"output_tokens"`
}

// Typed returns the part of the prompt that the person typed, which may be none.
func (t Task) Typed() string { return wording{Author: t.Author, Text: t.Prompt, Part: t.Part}.own() }

// IsFromTemplate reports whether other sessions have the prompt nearly word for word, as those of a pipeline do.
func (t Task) IsFromTemplate() bool { return t.Author == byTemplate }

// Kind is a kind of signal.
type Kind string

// The kinds. The last two are states, worked out from the rest.
const (
	Correction Kind = "correction"
	Rejection  Kind = "rejection"
	Interrupt  Kind = "interrupt"
	Error      Kind = "error"
	Fix        Kind = "fix"
	Revert     Kind = "revert"
	Unfinished Kind = "unfinished"
	HotFile    Kind = "hot_file"
)

// Kinds lists them all.
var Kinds = []Kind{Correction, Rejection, Interrupt, Error, Fix, Revert, Unfinished, HotFile}

// Signal is one piece of evidence. One from the git log has a Commit and no Session.
type Signal struct {
	Kind    Kind      `json:"kind"`
	Session string    `json:"session"`
	UUID    string    `json:"uuid"`
	Line    int       `json:"line"`
	Time    time.Time `json:"time"`
	Text    string    `json:"text"`
	Project string    `json:"project"`
	// Signature is the same for the same error elsewhere.
	Signature string `json:"signature,omitempty"`
	// Reply is the agent's words that a correction answers, or those that it closed a fix with.
	Reply      string `json:"reply,omitempty"`
	SourceLost bool   `json:"source_lost,omitempty"`
	Detail
	// Cure is what mull tells an agent that meets a fix's error. Only WithCures sets it.
	Cure string `json:"cure,omitempty"`
	// Key names the signal for good, also in a rebuilt index. FixedBy is the Key of an error's fix.
	Key     int64 `json:"-"`
	FixedBy int64 `json:"-"`
}

// Detail is what only some signals have.
type Detail struct {
	// Transcript is the file that Line is in. It is stored only for a subagent's.
	Transcript string `json:"transcript,omitempty"`
	Tool       string `json:"tool,omitempty"`
	// Command is the one that failed or, for a fix, passed.
	Command string `json:"command,omitempty"`
	// Files and Commands are what changed for a fix, which began at Since.
	Files    []string  `json:"files,omitempty"`
	Commands []string  `json:"commands,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	// InsteadOf is the step that failed, if the fix's one command is that step put right.
	InsteadOf string `json:"instead_of,omitempty"`
	// Delegated is set if a subagent worked towards the fix, and Advised if the error's output told what to do.
	Delegated bool `json:"delegated,omitempty"`
	Advised   bool `json:"advised,omitempty"`
	// Request is the task that unfinished work was for.
	Request string `json:"request,omitempty"`
	// Rule is set for a correction that states a preference for future work.
	Rule bool `json:"rule,omitempty"`
	// Commit is a revert, and Reverts the commit that it takes back. Undone is the subject
	// of that commit, if it is known, and Reason is what the revert's message adds.
	Undone  string `json:"undone,omitempty"`
	Commit  string `json:"commit,omitempty"`
	Reverts string `json:"reverts,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Restored is set once a reverted change has been put back.
	Restored bool `json:"restored,omitempty"`
	// Sessions counts those that edited a hot file.
	Sessions int `json:"sessions,omitempty"`
}

// Commit is one commit of a project's log.
type Commit struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Time    time.Time `json:"time"`
	Subject string    `json:"subject"`
	Body    string    `json:"body,omitempty"`
	Files   []string  `json:"files,omitempty"`
}

// Checkpoint is one of Entire's, with what its summariser wrote, if it did.
type Checkpoint struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Summary Summary   `json:"summary,omitzero"`
}

// Summary is what Entire's summariser wrote of a checkpoint.
type Summary struct {
	Intent    string   `json:"intent,omitempty"`
	Outcome   string   `json:"outcome,omitempty"`
	Learnings []string `json:"learnings,omitempty"`
	Friction  []string `json:"friction,omitempty"`
	OpenItems []string `json:"open_items,omitempty"`
}

// Story is all that the index knows of one session, in order.
type Story struct {
	Session
	Tasks       []Task       `json:"tasks"`
	Signals     []Signal     `json:"signals"`
	Checkpoints []Checkpoint `json:"checkpoints,omitempty"`
}
