package host

import "context"

// Surroundings tell how a host is involved in the running process.
type Surroundings interface {
	PromptBox
	// IsPromptFile reports whether path is named like the file that the host hands to its editor.
	IsPromptFile(path string) bool
	// RunsThisCommand reports whether this process was started from the shell of the host's agent.
	RunsThisCommand() bool
	// ParentSession returns the session that started this process, or the zero Session.
	ParentSession() Session
	// TranscriptOf returns the path of a session's transcript, or "" if it has none yet.
	TranscriptOf(session string) string
	// ProjectDir returns the folder in which the session started, if the host tells that
	// to the hooks and the servers that it runs. Otherwise it returns "".
	ProjectDir() string
	// AwaitCall returns once the caller's transcript has its call, since a host writes that file late.
	// It returns at once if the call has no id, and gives up when ctx ends or after a few seconds.
	AwaitCall(ctx context.Context, caller Caller)
}

// PromptBox describes how a host treats the text in its input box.
type PromptBox interface {
	// MaxPromptLength is the longest text, in UTF-16 units, that the box shows whole
	// and passes on as the user's own words.
	MaxPromptLength() int
	// MayRunInZsh reports whether Enter might run a text that starts with this draft as a script of zsh's.
	MayRunInZsh(draft string) bool
	// Images returns the placeholders that stand for pictures in a draft, in their order.
	// The host drops a picture whose placeholder is lost.
	Images(draft string) []string
	// ImageForm shows a model what such a placeholder looks like.
	ImageForm() string
	// QuoteMentions changes text so that sending it attaches no file. Paths start at root.
	// It leaves alone the mentions that are in typed, which the user wrote.
	QuoteMentions(text, root, typed string) string
}

// Session is a running conversation. The zero value is no session.
type Session struct {
	ID string
	// Host is the name of its host, which need not be the thought agent's. Whoever asks for the session fills it in.
	Host string
	// Dir is the folder that it runs in.
	Dir    string
	Status SessionStatus
	// IsHidden is set if the host does not tell which session it is, so that none of its turns can be sent.
	IsHidden bool
}

// SessionStatus says what a session is doing. It is empty if the session is idle, or its host does not tell.
type SessionStatus string

// The statuses of a session that is not idle.
const (
	Working SessionStatus = "working"
	Asking  SessionStatus = "asking"
	// Running is Working in a host that goes on while its editor is open.
	Running SessionStatus = "running"
)

// MidTurn reports whether a turn is under way behind the editor.
func (s Session) MidTurn() bool { return s.Status == Working }

// WasLeftRunning reports whether the editor was opened during a turn that it does not pause.
func (s Session) WasLeftRunning() bool { return s.Status == Running }

// AskingUser reports whether the editor was opened on the answer to a question, not on a prompt.
func (s Session) AskingUser() bool { return s.Status == Asking }

// Caller is the session that calls one of mull's MCP tools. The zero value is an unknown one.
type Caller struct {
	Session string
	// Transcript is the session's file, if that is known.
	Transcript string
	// CallID is the host's id for the call, if it sends one.
	CallID string
	// MayHaveHooks is set if the host is one whose hooks mull answers.
	MayHaveHooks bool
}
