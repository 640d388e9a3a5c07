package history

import (
	"path"
	"slices"
	"strings"
	"time"

	"mull/internal/history/shell"
	"mull/internal/text"
)

// mostAttempts bounds how many of an error's newest fixes are compared.
const mostAttempts = 50

// Attempt is what was done between an error and the pass after it. Most of that is no cure; see CureAmong.
type Attempt struct {
	Session string
	Time    time.Time
	// Message is the error without its place, and Check the command that passed.
	Message, Check string
	// Commands are single steps, each with its cd.
	Commands []string `json:"commands,omitempty"`
	Files    []string `json:"files,omitempty"`
	// InsteadOf is the step that failed, if the one command is that step put right.
	InsteadOf string
	// Tellable is set if all that was done is known, and could be advice that the error does not give itself.
	Tellable bool
}

// AttemptOf reads a fix.
func AttemptOf(fix Signal) Attempt {
	check := shell.Parse(fix.Command)
	hasUnknownEdits := fix.Delegated && len(fix.Files) == 0
	a := Attempt{
		Session: fix.Session, Time: fix.Time, Message: fix.Message(), Check: check.Main(), InsteadOf: fix.InsteadOf,
		Tellable: !fix.Advised && !hasUnknownEdits,
	}
	if fix.InsteadOf != "" {
		a.Commands = fix.Commands
		a.Tellable = a.Tellable && !shell.IsAdvised(fix.Commands[0], fix.InsteadOf, fix.Text)
		return a
	}
	a.addCommands(fix, check)
	a.addFiles(fix)
	a.Tellable = a.Tellable && len(a.Commands)+len(a.Files) > 0
	return a
}

func attemptsOf(fixes []Signal) (attempts []Attempt) {
	for _, fix := range firstOf(fixes, mostAttempts) {
		attempts = append(attempts, AttemptOf(fix))
	}
	return attempts
}

func remediesIn(lines []string) (remedies []shell.Remedy) {
	for _, line := range lines {
		remedies = append(remedies, shell.Parse(line).Remedies()...)
	}
	return remedies
}

func (a *Attempt) addCommands(fix Signal, check shell.Command) {
	onlyLints := len(check.Checks) > 0 && !slices.ContainsFunc(check.Checks, func(c shell.Check) bool {
		return c.Kind != shell.Lint
	})
	for _, remedy := range remediesIn(fix.Commands) {
		if remedy.Tidies && !onlyLints {
			continue
		}
		a.Commands = appendNew(a.Commands, mostFixCommands, remedy.Line)
		isNews := remedy.Line != a.Check && !shell.IsAdvised(remedy.Line, "", fix.Text)
		if !remedy.Repeatable || !isNews || namesAPathOf(remedy.Line, fix.Text) {
			a.Tellable = false
		}
	}
}

// namesAPathOf reports whether a command is about the very file or branch that an error names, and so fits no other.
func namesAPathOf(command, message string) bool {
	isPath := func(word string) bool { return len(word) > len("./") && strings.ContainsAny(word, "/.") }
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		return isPath(word) && strings.Contains(message, word)
	})
}

// addFiles leaves out what the commands themselves wrote. That an error in some file
// went away when that file was edited is no news.
func (a *Attempt) addFiles(fix Signal) {
	const mostFiles = 2
	var written []string
	for _, line := range fix.Commands {
		written = append(written, shell.Parse(line).Writes...)
	}
	for _, file := range fix.Files {
		if slices.Contains(written, file) {
			continue
		}
		a.Files = append(a.Files, file)
		if strings.Contains(fix.Text, path.Base(file)) || len(a.Files) > mostFiles {
			a.Tellable = false
		}
	}
	slices.Sort(a.Files)
}

// isEveryday reports whether an error is a slip or a lint finding, whose signature stands for many different ones.
func isEveryday(s Signal) bool {
	_, isLint := shell.LintRule(s.Signature)
	return isLint || shell.IsRoutine(s.Text)
}

// isRepeatedBy reports whether all that was done in one attempt was done in another session's too.
func (a Attempt) isRepeatedBy(other Attempt) bool {
	isMissing := func(command string) bool { return !slices.Contains(other.Commands, command) }
	sameEdits := len(a.Files) == 0 || slices.Equal(a.Files, other.Files)
	return a.Session != other.Session && sameEdits && !slices.ContainsFunc(a.Commands, isMissing)
}

// CureAmong finds the cure of an error among the attempts with its signature, which come newest first. A cure is the
// failed command put right, or else all that one session did, if another did it too. What worked in more sessions wins.
// It returns the places of the attempts that show the cure, its own first, or nil if there is no cure.
func CureAmong(attempts []Attempt, failure Signal) (proof []int) {
	attempts = firstOf(attempts, mostAttempts)
	message, needsSameMessage := failure.Message(), isEveryday(failure)
	fits := func(a Attempt) bool { return !needsSameMessage || a.Message == message }
	for i, a := range attempts {
		if !a.Tellable || !fits(a) {
			continue
		}
		shown := []int{i}
		for j, other := range attempts {
			if fits(other) && a.isRepeatedBy(other) {
				shown = append(shown, j)
			}
		}
		if (len(shown) > 1 || a.InsteadOf != "") && len(shown) > len(proof) {
			proof = shown
		}
	}
	return proof
}

// Cure is a proven attempt, with the fixes that show it, its own first.
type Cure struct {
	Attempt
	Fixes []Signal
}

// CureOf finds the cure of an error among the fixes with its signature, which come newest first.
func CureOf(failure Signal, fixes []Signal) (cure Cure, found bool) {
	attempts := attemptsOf(fixes)
	proof := CureAmong(attempts, failure)
	if len(proof) == 0 {
		return cure, false
	}
	cure.Attempt = attempts[proof[0]]
	for _, at := range proof {
		cure.Fixes = append(cure.Fixes, fixes[at])
	}
	return cure, true
}

// LintEdits returns the newest fix in each session that met a lint rule by editing, if two sessions did.
// A rule that nobody met is an old finding that is being ignored, and one about unused code is an everyday slip.
func LintEdits(rule Pattern, fixes []Signal) []Signal {
	edits := OnePerSession(slices.DeleteFunc(slices.Clone(fixes), func(fix Signal) bool { return len(fix.Files) == 0 }))
	if len(edits) < 2 || shell.IsRoutine(rule.Lead.Text) {
		return nil
	}
	return edits
}

// FixesBySignature groups the fixes among some signals of one project, and keeps their order.
func FixesBySignature(signals []Signal) map[string][]Signal {
	groups := map[string][]Signal{}
	for _, s := range signals {
		if s.Kind == Fix && s.Signature != "" {
			groups[s.Signature] = append(groups[s.Signature], s)
		}
	}
	return groups
}

// WithCures sets the Cure of each fix that is the known fix of its error. The signals come newest first.
func WithCures(signals []Signal) []Signal {
	cures := map[int64]string{}
	for _, group := range FixesBySignature(signals) {
		byProject := map[string][]Signal{}
		for _, fix := range group {
			byProject[fix.Project] = append(byProject[fix.Project], fix)
		}
		for _, fixes := range byProject {
			noteCures(cures, fixes)
		}
	}
	for i, s := range signals {
		signals[i].Cure = cures[s.Key]
	}
	return signals
}

func noteCures(cures map[int64]string, fixes []Signal) {
	attempts := attemptsOf(fixes)
	for i, fix := range fixes[:len(attempts)] {
		if !attempts[i].Tellable {
			continue
		}
		if proof := CureAmong(attempts, fix); len(proof) > 0 && proof[0] == i {
			cures[fix.Key] = attempts[i].String()
		}
	}
}

// String says what was done, to follow the words "fixed by".
func (a Attempt) String() string {
	const longest = 160
	quote := func(command string) string { return text.Code(text.Clip(text.Line(command), longest)) }
	if a.InsteadOf != "" {
		return "running " + quote(a.Commands[0]) + " instead of " + quote(a.InsteadOf)
	}
	var steps []string
	for _, command := range a.Commands {
		steps = append(steps, "running "+quote(command))
	}
	if len(a.Files) > 0 {
		steps = append(steps, "editing "+text.Clip(strings.Join(a.Files, ", "), longest))
	}
	return strings.Join(steps, " and ")
}
