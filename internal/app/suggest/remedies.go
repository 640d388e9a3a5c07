package suggest

import (
	"slices"

	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/text"
)

// remedy is what a person can do about a recurring error.
type remedy struct {
	title, artifact string
	// known tells of the error's cure, if it has one, and fixes are those that show it.
	known string
	fixes []history.Signal
}

const instructionLine = "one line in the project's instruction file"

// remedyFor knows what to do about an error that has a cure, a tool that is missing, and a flag that does not exist.
func remedyFor(p history.Pattern, fixes []history.Signal) (remedy, bool) {
	if cure, found := history.CureOf(p.Lead, fixes); found {
		return remedyByCure(cure), true
	}
	if name, isModule, found := shell.MissingTool(p.Lead.Signature); found {
		title := "Install " + code(name) + ", or tell the agent what to use instead"
		if isModule {
			title = "Tell the agent how to run Python so that it finds " + code(name)
		}
		return remedy{title: title, artifact: "a step in the project's setup, or " + instructionLine}, true
	}
	return remedyForFlag(p)
}

func remedyByCure(cure history.Cure) remedy {
	r := remedy{
		known:    "It was fixed by " + cure.String() + " " + citation(cure.Fixes[0]) + ".",
		fixes:    cure.Fixes,
		artifact: "a change to the project's scripts that removes the cause, or " + instructionLine,
	}
	check := code(shell.Parse(cure.Check).Program)
	switch {
	case cure.InsteadOf != "":
		r.title = "Tell the agent the right way to run " + code(shell.Parse(cure.InsteadOf).Program)
	case len(cure.Commands) > 0:
		r.title = "Make " + check + " work without first running " + code(cure.Commands[0])
	default:
		r.title = "Make " + check + " work without first editing " + text.Some(cure.Files, 2)
	}
	return r
}

// remedyForFlag needs the same program in enough sessions, since the error is the same for any.
func remedyForFlag(p history.Pattern) (remedy, bool) {
	var titles []string
	for _, s := range history.OnePerSession(p.Signals) {
		program, flag, found := shell.Parse(s.Command).UnknownFlag(s.Text)
		if !found {
			continue
		}
		title := "Tell the agent that " + code(program) + " has no " + code(flag)
		titles = append(titles, title)
		same := slices.DeleteFunc(slices.Clone(titles), func(other string) bool { return other != title })
		if len(same) == fewestSessions {
			return remedy{title: title, artifact: instructionLine}, true
		}
	}
	return remedy{}, false
}
