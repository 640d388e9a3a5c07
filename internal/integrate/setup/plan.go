package setup

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/text/hint"
)

// Change is one thing that a plan does, as the user is shown it.
type Change struct {
	Part host.Part `json:"link"`
	File string    `json:"file"`
	What string    `json:"what"`
	Diff string    `json:"diff,omitempty"`
}

// Plan is a list of changes that have not been made yet. It is the host.Planner that a host fills in.
type Plan struct {
	Changes []Change `json:"changes"`
	// Notes are what the user should know or do themselves.
	Notes []string `json:"notes"`

	machine Machine
	record  record
	steps   []func() error
	// refresh leaves out what setup once installed and the user has since taken away.
	refresh bool
	// inRepository is set for a plan whose new files are for others to read too.
	inRepository bool
	// unlinked are the links that the plan removes.
	unlinked []string
	// refusal is why the plan must not be applied, if one of its files would be too large.
	refusal error
}

func (m Machine) emptyPlan() *Plan {
	return &Plan{Changes: []Change{}, Notes: []string{}, machine: m}
}

// Apply makes the changes. If it stops halfway, running the command again finishes the job.
func (p *Plan) Apply() error {
	if len(p.steps) == 0 || p.refusal != nil {
		return p.refusal
	}
	return safefile.Locked(p.machine.Dirs.Paths().SetupLock(), func() error {
		for _, step := range p.steps {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	})
}

// UnhooksOldTool reports whether the plan touches cc-reflection.
func (p *Plan) UnhooksOldTool() bool {
	_, found := p.firstChange(host.OldToolPart)
	return found
}

func (p *Plan) firstChange(part host.Part) (Change, bool) {
	at := slices.IndexFunc(p.Changes, func(change Change) bool { return change.Part == part })
	if at < 0 {
		return Change{}, false
	}
	return p.Changes[at], true
}

func (p *Plan) then(step func() error) { p.steps = append(p.steps, step) }

// Describe adds a Change.
func (p *Plan) Describe(part host.Part, path, format string, args ...any) {
	change := Change{Part: part, File: p.machine.Dirs.Tilde(path), What: fmt.Sprintf(format, args...)}
	p.Changes = append(p.Changes, change)
}

// Note adds to the Notes.
func (p *Plan) Note(format string, args ...any) {
	p.Notes = append(p.Notes, p.machine.Dirs.Tilde(fmt.Sprintf(format, args...)))
}

// Rewrite plans to replace or remove a file of the user's, after a backup, unless it changes meanwhile.
func (p *Plan) Rewrite(before, after userfile.File) {
	p.refusal = cmp.Or(p.refusal, after.CheckSize())
	p.then(func() error {
		current, err := userfile.Read(before.Path)
		if err != nil || current != before {
			err := fmt.Errorf("%s changed while mull was waiting", before.Path)
			return hint.Add(err, "it was left alone; run the command again")
		}
		return p.replace(before, after)
	})
}

func (p *Plan) replace(before, after userfile.File) error {
	if before.Exists {
		if err := safefile.Backup(p.machine.BackupsDir(), before.Path, []byte(before.Bytes)); err != nil {
			return err
		}
	}
	switch {
	case !after.Exists:
		return os.Remove(project.RealPath(after.Path))
	case p.inRepository:
		return userfile.MaxSize.WriteShared(after.Path, []byte(after.Bytes))
	default:
		return userfile.MaxSize.Write(after.Path, []byte(after.Bytes))
	}
}

// Unlink plans to remove a symbolic link.
func (p *Plan) Unlink(path string) {
	p.unlinked = append(p.unlinked, path)
	p.then(func() error { return os.Remove(path) })
}

// Link plans to make a symbolic link.
func (p *Plan) Link(path, target string) {
	p.then(func() error {
		_ = os.Symlink(target, path) // It fails if something else is there, which then stays.
		return nil
	})
}
