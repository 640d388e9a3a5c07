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
		switch {
		case s.name() == "git" && first(s.words[1:]) == "-C":
			dir = within(s.dir, first(s.words[2:]))
		case !s.filters:
			dir = s.dir
		}
	}
	return dir
}
