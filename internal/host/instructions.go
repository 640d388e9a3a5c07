package host

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/managed"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text"
)

// Instructed is a host that gives its agent files of instructions.
type Instructed interface {
	// InstructionFiles returns the files that exist for a session in the project's root, in the order in which
	// they are given, and those that are meant for it but are passed over. Each is listed once, however many
	// links lead to it. Those of subfolders are looked for only among projectFiles, which are relative to the root.
	InstructionFiles(place Place, projectFiles []string) []InstructionFile
}

// Level says whose an instruction file is.
type Level string

// The levels.
const (
	ManagedLevel Level = "managed"
	UserLevel    Level = "user"
	// ParentLevel is a folder above the project.
	ParentLevel  Level = "parent"
	ProjectLevel Level = "project"
	// LocalLevel is in the project, but not shared with the team.
	LocalLevel  Level = "local"
	MemoryLevel Level = "memory"
)

// FileKind is the part that a file plays.
type FileKind string

// The kinds of instruction file.
const (
	MainFile     FileKind = "main"
	ImportedFile FileKind = "import"
	RuleFile     FileKind = "rule"
	// SettingText is given by a file of settings, and has no lines of its own.
	SettingText FileKind = "setting"
	// MemoryIndex lists the MemoryEntry files, which the agent has written for itself.
	MemoryIndex FileKind = "memory_index"
	MemoryEntry FileKind = "memory_entry"
)

// Loading says when the agent is given a file.
type Loading string

// The times at which a file is given.
const (
	AtStart  Loading = "start"
	OnDemand Loading = "on_demand"
	// Never is for a file that its writer would expect to be given.
	Never Loading = "never"
	// Elsewhere is for a file that is another agent's, or that the user has excluded.
	Elsewhere Loading = "not_for_this_agent"
)

// InstructionFile is one file of what an agent is told.
type InstructionFile struct {
	Path   string
	Level  Level
	Kind   FileKind
	Loaded Loading
	// Why says in a few words when or why not, for a file that is not given at the start.
	Why string
	// ImportedBy is the file that brings it in, and TurnedOffBy the one that is read in its place.
	ImportedBy, TurnedOffBy string
	// Text has LF line ends. What the host leaves out is blank, so that the lines keep their numbers.
	Text string
	// Summary is what a memory's entry says that it is about.
	Summary string
	// CutAt is the first line that is past the host's limit, or 0.
	CutAt int
	// MissingImports name no file.
	MissingImports []Import
	// Unread says why mull has not read the file.
	Unread error
}

// Import is a file's mention of another, which the host loads with it.
type Import struct {
	Line int
	// Written is the path as the file has it.
	Written string
}

// IsGiven reports whether the agent gets the file, at the start or later.
func (f InstructionFile) IsGiven() bool { return f.Loaded == AtStart || f.Loaded == OnDemand }

// GivenText is the text as far as the host's limit.
func (f InstructionFile) GivenText() string {
	if f.CutAt == 0 {
		return f.Text
	}
	return strings.Join(strings.SplitAfter(f.Text, "\n")[:f.CutAt-1], "")
}

// IsMissed reports whether the file has words of the user's that the agent never gets, not even from a copy among all.
func (f InstructionFile) IsMissed(all []InstructionFile) bool {
	words := f.usersText()
	isCopy := func(other InstructionFile) bool { return other.IsGiven() && strings.Contains(other.usersText(), words) }
	return f.Loaded == Never && words != "" && !slices.ContainsFunc(all, isCopy)
}

func (f InstructionFile) usersText() string {
	rest, _ := managed.Markdown.Remove(f.Text)
	return strings.TrimSpace(rest)
}

// ErrWithheld marks a file that must reach no model, and that mull therefore does not read.
var ErrWithheld = errors.New("it is withheld")

// ReadInstructions returns a file's text with LF line ends. A repository is not trusted, so a file that one has named
// comes with the repository's folder as its bound, and no link or import leads out of that. "" is no bound.
func ReadInstructions(path, bound string, denied Denied) (string, error) {
	target := project.RealPath(path)
	inGitsFolder := slices.Contains(strings.Split(strings.TrimPrefix(target, bound), "/"), ".git")
	switch {
	case bound != "" && (!project.Within(bound, target) || inGitsFolder):
		return "", fmt.Errorf("%w, since it lies outside the project", ErrWithheld)
	case project.IsSecret(target):
		return "", fmt.Errorf("%w, since it may hold secrets", ErrWithheld)
	case denied.CoversFile(filepath.Dir(path), path):
		return "", fmt.Errorf("%w, since a deny rule covers it", ErrWithheld)
	}
	data, err := safefile.Read(target, safefile.MB)
	if err != nil {
		return "", safefile.Cause(err)
	}
	data, err = text.Decode(data)
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}
