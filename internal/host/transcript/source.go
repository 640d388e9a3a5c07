package transcript

import "mull/internal/host/transcript/rawjson"

// Source is a host as a writer of transcripts. A transcript is a file with one JSON object, a record, on each line.
//
// A source may also implement Rewinder, MessageCleaner, NameKeeper and ProjectGuest.
type Source interface {
	// Name is stored with every session and cursor, so it must never change.
	Name() Agent

	// Places returns the folders in which the host keeps transcripts, whether or not they exist.
	Places() []Place

	// DescribeFile returns what the path of a transcript tells. It must not open the file.
	DescribeFile(path string) FileFacts

	// Recognises reports whether the host wrote a transcript that starts with this record.
	// It must not accept the record of another host.
	Recognises(first rawjson.Value) bool

	// NewDecoder returns a decoder for one transcript.
	NewDecoder() Decoder

	// ResumeCommand returns the words of the command that continues a session when it is run in
	// the session's folder. Leading words may set variables, as in a shell. It returns none if no command can.
	ResumeCommand(sessionID, path string) []string
}

// FileFacts are what a host says of a transcript by the way that it names the file. Any of them may be unknown.
type FileFacts struct {
	// Session outranks the id in the records, since a fork may begin with copies of its parent's.
	Session  string
	Subagent bool
	// SubagentFolder is where the transcripts of this session's subagents would be.
	SubagentFolder string
}

// Decoder turns the records of one transcript into events.
//
// A decoder is a pointer to a struct, which is saved as JSON when reading stops and filled in again when
// it goes on, perhaps in a later release. So its exported fields must be small, keep their JSON names and
// hold no unredacted text. A decoder that holds any of the user's words also implements WordKeeper.
type Decoder interface {
	// Decode emits the events of the next record, and adds to the header what the record says of the session.
	// It reports whether it knows the record's type, even if that has no events.
	// It reports what was typed and done, and leaves the meaning to the caller.
	// Every event needs a Kind and a Record. The reader fills in a missing Line or Time.
	Decode(line Line, header *Header, emit func(Event)) (known bool)
}

// Line is a record with its place in the transcript.
type Line struct {
	Record rawjson.Value
	// Number counts from 1.
	Number int
}

// WordKeeper is a decoder whose saved state may hold words that the user typed.
type WordKeeper interface {
	// ForgetWords drops them, at the price of missing the messages that they belong to.
	ForgetWords()
}

// Rewinder is a source whose transcripts keep the turns that the user has taken back.
// Its decoder must find a record's messages and replies without having seen the records before it.
type Rewinder interface {
	// Ancestry returns the id of a record, and that of the record that it follows in the conversation.
	Ancestry(record rawjson.Value) (id, parent string)
}

// MessageCleaner is a source that can read a message with no record around it.
type MessageCleaner interface {
	// CleanMessage takes out what the host added, which may leave no text. It fills in what the text
	// itself tells of Channel, Pastes and ByMachine.
	CleanMessage(message Event) Event
}

// NameKeeper is a source that keeps the names of its sessions outside their transcripts.
type NameKeeper interface {
	// SessionNames returns them by the sessions' ids.
	SessionNames() map[string]string
}

// ProjectGuest is a source that keeps folders of its own inside a project.
type ProjectGuest interface {
	// ProjectFolders returns the folder that holds the host's worktrees and the one that holds its notes.
	// Both are relative to the project's root, and end in a slash.
	ProjectFolders() (worktrees, notes string)
}
