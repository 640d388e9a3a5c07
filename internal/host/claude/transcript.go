package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
	"mull/internal/project/config"
)

// Claude Code keeps a session as projects/PROJECT/ID.jsonl, and its subagents
// as projects/PROJECT/ID/subagents/agent-NAME.jsonl.
const (
	transcriptsFolder = "projects"
	subagentsFolder   = "subagents"
)

var (
	_ transcript.Rewinder       = Host{}
	_ transcript.MessageCleaner = Host{}
	_ transcript.ProjectGuest   = Host{}
	_ transcript.WordKeeper     = &decoder{}
)

// Name is what Claude Code's sessions are stored under.
func (Host) Name() transcript.Agent { return "claude" }

// Places returns the folder that holds the transcripts of every project.
func (h Host) Places() []transcript.Place {
	dir := filepath.Join(h.Dir, transcriptsFolder)
	return []transcript.Place{{Agent: h.Name(), Dir: dir, Skips: holdsNoTranscripts}}
}

// holdsNoTranscripts passes over the tool output and the other files beside a session's subagents.
func holdsNoTranscripts(depth int, name string) bool {
	const insideSession = 2
	return depth == insideSession && name != subagentsFolder
}

// DescribeFile reads the session's id from the name of its file or, for a subagent, of its folder.
func (Host) DescribeFile(path string) transcript.FileFacts {
	var facts transcript.FileFacts
	facts.Subagent = strings.HasPrefix(filepath.Base(path), "agent-")
	sessionFolder := strings.TrimSuffix(path, ".jsonl")
	if !facts.Subagent {
		facts.SubagentFolder = filepath.Join(sessionFolder, subagentsFolder)
	} else if end := strings.LastIndex(path, "/"+subagentsFolder+"/"); end >= 0 {
		sessionFolder = path[:end]
	}
	if id := filepath.Base(sessionFolder); transcript.IsUUID(id) {
		facts.Session = id
	}
	return facts
}

// Recognises knows a record by the way that it names its session.
// A transcript can also start with bookkeeping that names none, so Claude Code is a library's usual source.
func (Host) Recognises(first rawjson.Value) bool { return first.Get("sessionId").Exists() }

// NewDecoder returns a decoder for one transcript.
func (Host) NewDecoder() transcript.Decoder { return &decoder{} }

// ResumeCommand returns the command that continues a session. Claude Code finds it only with the
// configuration folder that it was written in, which is the one that holds its transcript.
func (h Host) ResumeCommand(sessionID, path string) []string {
	folder := h.Dir
	if end := strings.LastIndex(filepath.Dir(path), "/"+transcriptsFolder+"/"); end >= 0 {
		folder = path[:end]
	}
	return transcript.InFolder(config.ClaudeDirVariable, folder, ".claude", "claude", "--resume", sessionID)
}

// Ancestry links the records. The first one after a compaction has only a logical parent.
func (Host) Ancestry(record rawjson.Value) (id, parent string) {
	fields := record.Object()
	return fields.Text("uuid"), cmp.Or(fields.Text("parentUuid"), fields.Text("logicalParentUuid"))
}

// ProjectFolders returns where Claude Code makes worktrees and writes plans inside a project.
func (Host) ProjectFolders() (worktrees, notes string) {
	return ".claude/worktrees/", ".claude/plans/"
}
