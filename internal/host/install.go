package host

import (
	"mull/internal/files/userfile"
	"mull/internal/project"
	"mull/internal/project/config"
)

// Installer knows how mull is wired into a host's own files, and how it is taken out again.
//
// An Installer reads files and never writes one. It tells a Planner what should change, and package
// setup shows that, asks, keeps backups and applies it. If a method fails, its plan is dropped whole.
type Installer interface {
	// Site says where the host keeps its settings, for a user with that home folder.
	Site(home string) Site

	// Install plans whatever is missing for mull to work in the host: the editor, the hooks, the
	// permissions and the skills. Once that plan is applied, a second call plans no change.
	//
	// If the plan makes mull the editor, Install returns the commands that the host would have
	// tried until then, best first, so that mull can remember the user's own editor.
	Install(plan Planner, mull Installation, options InstallOptions) (formerEditors []string, err error)

	// UpdateHooks plans only the hooks, after a change to Installation.EveryTool.
	// It does not bring back a hook that the user has removed.
	UpdateHooks(plan Planner, mull Installation) error

	// Uninstall plans to undo Install, and keeps what the user has changed since.
	// If the record is lost, it still takes out whatever it can recognise as mull's.
	Uninstall(plan Planner, mull Installation) error

	// Checklist returns what doctor says of each part if Install has no change for that part.
	Checklist(mull Installation) []Check

	// Overrides returns a Check for each setting that would defeat a sound installation,
	// whether it is the user's or lies in one of the project's folders.
	Overrides(mull Installation, projectDirs []string) []Check

	// LeavesSandbox reports whether Install has let the WritingVerbs run outside the host's sandbox.
	LeavesSandbox() bool
}

// Site is where a host keeps its settings.
type Site struct {
	// Name is what messages call the host.
	Name string
	// Dir is its configuration folder. Setup keeps one record for each such folder.
	Dir string
	// DirVariable is the environment variable that chooses another folder.
	DirVariable string
	// ServerFile lists its MCP servers. Setup edits it, since agents share the two formats of such a list.
	ServerFile string
	// WantsServer is set if setup registers mull there without being asked to.
	WantsServer bool
}

// Installation is the mull that a host is to be wired to.
type Installation struct {
	Dirs config.Dirs
	// Project is where setup or doctor was run, whose own settings count too. It may be the zero value.
	Project project.Project
	// Program is mull's absolute path, and Command is that path as one word for a shell.
	Program, Command string
	// HookCommand is the shell command that answers every hook. Any host but Claude Code must add its name as one more word.
	HookCommand string
	// Inbox is the real path of the folder that the agent must be able to write in, unasked.
	Inbox string
	// Plans is the real path of the folder that it must be able to read, unasked.
	// A plan that is too long for the prompt box is given as a path in there.
	Plans  string
	Skills []Skill
	// EveryTool is set if the hooks must hear of every finished tool call, and not only of shell commands.
	EveryTool bool
	// Server says whether mull is in the host's ServerFile now.
	Server ServerState
	// IsMull reports whether an editor command starts a mull, from whatever path.
	IsMull func(command string) bool
}

// Skill is a skill or a subagent, with mull's paths filled in.
type Skill struct {
	// Name is what messages call it.
	Name string
	// File is "skills/NAME/SKILL.md" or "agents/NAME.md". A host leaves out a kind that it lacks.
	File string
	Text string
	// Verbs are the mull commands that it must be able to run unasked.
	Verbs []string
}

// WritingVerbs are the commands by which the skills save something. They alone may run outside a host's sandbox.
var WritingVerbs = []string{"seed write", "seed wake", "lesson add"}

// ServerName is the name under which mull's MCP server is registered.
const ServerName = "mull"

// ServerState says whether mull's MCP server is registered.
type ServerState int

// The states. Another program's server of the same name counts as absent.
const (
	ServerAbsent ServerState = iota
	ServerRegistered
	// ServerUnknown means that the list cannot be read.
	ServerUnknown
)

// InstallOptions are the user's choices for one run of setup.
type InstallOptions struct {
	// Refresh leaves out whatever was installed once and has since been removed by the user.
	Refresh bool
	// WithServer says that setup is registering the MCP server, so its tools should be allowed.
	WithServer bool
	// UnhookOldTool asks to stop cc-reflection from acting in the host, in a way that Uninstall undoes.
	UnhookOldTool bool
	// KeepSandbox asks for no exception to the host's sandbox.
	KeepSandbox bool
}

// Planner collects what an Installer wants done. The steps are later carried out in the order of the calls.
type Planner interface {
	// Describe adds a line to what the user is shown. Every Rewrite, Unlink and Link needs at least one.
	Describe(part Part, path, format string, args ...any)
	// Note tells the user something that they should know, or must do themselves.
	Note(format string, args ...any)

	// Rewrite replaces or removes a file of the user's, after a backup. It fails if the file no longer equals before.
	Rewrite(before, after userfile.File)
	// Unlink removes a symbolic link.
	Unlink(path string)
	// Link makes a symbolic link, unless something else is there by then.
	Link(path, target string)

	// PutFiles installs or updates files that are wholly mull's, and describes that itself.
	// A file that the user wrote or edited is never overwritten.
	PutFiles(files []OwnFile) error
	// RemoveFiles undoes every earlier PutFiles. It needs today's files only if the record is lost.
	RemoveFiles(files []OwnFile) error

	// LastRecord fills in what KeepRecord was last given for this Site, and leaves into as it is if there is nothing.
	LastRecord(into any) error
	// KeepRecord saves a struct as JSON before any step is taken, so that an interrupted setup can be undone.
	// The field names folder, skills, displaced and keep_cc_reflection are setup's own.
	KeepRecord(record any)
}

// OwnFile is a file that is wholly mull's, such as a skill.
type OwnFile struct {
	// Name is what messages call it.
	Name string
	// Part is what the file belongs to, if that is not SkillsPart.
	Part Part
	Path string
	Text string
}

// Part is one link of the chain from a key press to a plan, by the name that setup and doctor show.
type Part string

// The parts that a host installs.
const (
	EditorPart      Part = "Ctrl+G"
	HooksPart       Part = "hooks"
	PermissionsPart Part = "permissions"
	SandboxPart     Part = "sandbox"
	SkillsPart      Part = "skills"
	OldToolPart     Part = "cc-reflection"
)

// Health is the outcome of a Check.
type Health string

// The outcomes. Only Broken makes doctor fail.
const (
	OK      Health = "ok"
	Warning Health = "warning"
	Broken  Health = "broken"
)

// Check is one line of doctor's report.
type Check struct {
	Name   Part   `json:"name"`
	State  Health `json:"state"`
	Detail string `json:"detail"`
	// Fix is the user's next step. Every check that is not OK has one.
	Fix string `json:"fix,omitempty"`
}
