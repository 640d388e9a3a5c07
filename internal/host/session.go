package host

// Surroundings tell how a host is involved in the running process.
type Surroundings interface {
	// IsPromptFile reports whether path is named like the file that the host hands to its editor.
	IsPromptFile(path string) bool
	// ParentSession returns the session that started this process, or the zero Session.
	ParentSession() Session
	// TranscriptOf returns the path of a session's transcript, or "" if it has none yet.
	TranscriptOf(session string) string
}

// Session is a running conversation. The zero value is no session.
type Session struct {
	ID     string `json:"sessionId"`
	Dir    string `json:"cwd"`
	Status string `json:"status"`
}

// MidTurn reports whether a turn is under way behind the editor.
func (s Session) MidTurn() bool { return s.Status == "busy" }

// AskingUser reports whether the editor was opened on the answer to a question, not on a prompt.
func (s Session) AskingUser() bool { return s.Status == "waiting" }
