package shell

// SwitchesTo returns the branch that the line first makes or moves to, or "".
func (c Command) SwitchesTo() string {
	for _, s := range c.steps {
		verb := s.gitVerb()
		if verb == "commit" || verb == "push" {
			break // What it switches to afterwards says nothing of these.
		}
		_, args := s.subcommand()
		name := first(operands(args, ""))
		if verb == "switch" || verb == "checkout" && len(s.discards()) == 0 && !hasFlag(args, "-- --ours --theirs -p") {
			return name
		}
	}
	return ""
}

// WorksIn returns the folder of the line's last step, as it is written, or "" if that is where the line starts.
func (c Command) WorksIn() string {
	dir := ""
	for _, s := range c.steps {
		if !s.filters || s.name() == "git" {
			dir = s.worksIn()
		}
	}
	return dir
}

// FoldersOf returns the folder of each step that matches, written as WorksIn has it.
func (c Command) FoldersOf(pattern Pattern) (dirs []string) {
	for _, s := range c.steps {
		if pattern.Matches(&Invocation{layers: layersOf(s.words)}) {
			dirs = append(dirs, s.worksIn())
		}
	}
	return dirs
}

func (s step) worksIn() string {
	if s.name() == "git" && first(s.words[1:]) == "-C" {
		return within(s.dir, first(s.words[2:]))
	}
	return s.dir
}
