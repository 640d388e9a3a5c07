package shell

import (
	"path"
	"slices"
	"strings"
)

func (s step) editsInPlace() bool {
	args := s.words[1:]
	return set("sed gsed perl yq").has(s.name()) && (hasShortFlag(args, 'i') || hasFlag(args, "--in-place"))
}

// writes returns the files that the step edits.
func (s step) writes() []string {
	var files []string
	if !s.isCheck() && !s.logged {
		files = slices.Clone(s.outputs)
	}
	name, args := s.name(), s.words[1:]
	if name == "git" {
		words, gitArgs := s.subcommand()
		if set("mv rm").has(first(words)) && !hasFlag(gitArgs, "--cached") {
			name, args = words[0], gitArgs
		}
	}
	switch {
	case s.editsInPlace():
		files = append(files, editedInPlace(args)...)
	case name == "rm", name == "tee" && !s.logged:
		files = append(files, operands(args, "")...)
	case name == "mv" || name == "cp":
		files = append(files, moved(args, name == "mv")...)
	case name == "apply_patch" || name == "applypatch":
		files = append(files, patched(s.input+first(args))...)
	}
	return s.resolve(files)
}

// editedInPlace returns the files of "sed -i" and the like. Unless a flag gives the script, the first operand is it.
func editedInPlace(args []string) []string {
	var files []string
	hasScript := false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "-i" && i+1 < len(args) && isBackupSuffix(args[i+1]):
			i++ // BSD sed takes the backup's suffix as a word of its own.
		case introducesScript(arg):
			hasScript = true
			i++
		case isFlag(arg):
			hasScript = hasScript || strings.HasPrefix(arg, "--expression=")
		default:
			files = append(files, arg)
		}
	}
	if hasScript {
		return files
	}
	return rest(files)
}

func isBackupSuffix(arg string) bool {
	suffix := strings.TrimPrefix(arg, ".")
	return suffix == "" || suffix == "bak" || suffix == "orig"
}

// introducesScript reports whether the word after a flag is the script, or the file that holds it.
func introducesScript(flag string) bool {
	endsInE := hasShortFlag([]string{flag}, 'e') && strings.HasSuffix(flag, "e")
	return endsInE || set("-f --expression --file").has(flag)
}

// moved returns the files that mv or cp changes.
func moved(args []string, removesSources bool) []string {
	names := operands(args, "")
	if len(names) < 2 || hasFlag(args, "-t --target-directory") {
		return nil
	}
	sources, target := names[:len(names)-1], names[len(names)-1]
	var files []string
	if removesSources {
		files = slices.Clone(sources)
	}
	if len(sources) == 1 && target != "." && !strings.HasSuffix(target, "/") {
		return append(files, target)
	}
	for _, source := range sources {
		files = append(files, path.Join(target, path.Base(source)))
	}
	return files
}

func patched(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		if hasAnyPrefix(line, "*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ") {
			_, file, _ := strings.Cut(line, ": ")
			files = append(files, strings.TrimSpace(file))
		}
	}
	return files
}

// discards returns the files whose uncommitted changes the step throws away.
func (s step) discards() []string {
	if s.name() != "git" {
		return nil
	}
	words, args := s.subcommand()
	if hasFlag(args, "--ours --theirs -p --patch -b -B --orphan -m") {
		return nil
	}
	names := operands(args, "-s --source")
	switch first(words) {
	case "reset":
		if hasFlag(args, "--hard") && (len(names) == 0 || names[0] == "HEAD") {
			return []string{"."}
		}
	case "restore":
		otherSource := hasFlag(args, "-s --source") && !set("HEAD --source=HEAD").hasAny(args)
		onlyUnstages := hasFlag(args, "--staged -S") && !hasFlag(args, "--worktree -W")
		if !otherSource && !onlyUnstages {
			return s.resolve(names)
		}
	case "checkout":
		return s.resolve(discardedByCheckout(args, names))
	}
	return nil
}

// discardedByCheckout leaves out files taken from another commit, which are an import, and the name of a branch.
func discardedByCheckout(args, names []string) []string {
	dashes := slices.Index(args, "--")
	switch {
	case first(names) == "HEAD":
		return names[1:]
	case dashes >= 0 && len(operands(args[:dashes], "")) == 0:
		return names
	case dashes < 0 && looksLikeFile(first(names)):
		return names
	}
	return nil
}

// looksLikeFile tells "src/a.go" from "release/1.2" and "origin/main".
func looksLikeFile(name string) bool {
	if name == "." || hasAnyPrefix(name, "./", "../") || strings.HasSuffix(name, "/") {
		return true
	}
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return extension != "" && extension != "x" && !isDigit(rune(extension[0]))
}

// resolve joins files to the step's folder and drops those that only the shell could name.
func (s step) resolve(files []string) []string {
	if len(files) == 0 {
		return nil
	}
	dir := s.dir
	if s.name() == "git" && first(s.words[1:]) == "-C" {
		dir = within(dir, first(s.words[2:]))
	}
	var resolved []string
	for _, file := range files {
		// Brackets stay: they are more often a web framework's route than a glob.
		full := within(dir, file)
		if isFile(file) && !strings.ContainsAny(full, "$*?{\n") {
			resolved = append(resolved, full)
		}
	}
	return resolved
}

func isFile(name string) bool {
	return name != "" && name != "-" && name != "$null" && !strings.HasPrefix(name, "/dev/")
}
