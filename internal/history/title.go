package history

import (
	"cmp"
	"slices"
	"strings"

	"mull/internal/history/cue"
	"mull/internal/host/transcript"
	"mull/internal/text"
)

// A machine's messages come last, so that they name only a session in which no person spoke.
var selectFirstMessages = newQuery[message](`
	SELECT channel, author, substr(text, 1, 600) AS text, substr(part, 1, 600) AS part
	FROM messages WHERE session = :key ORDER BY author = 'machine', time, line LIMIT 3`)

// title is the user's name for a session, or else its first real request.
func (ix *Index) title(session sessionRow) string {
	if session.Name != "" {
		return session.Name
	}
	return cmp.Or(titleFromMessages(selectFirstMessages.all(ix, session), session.Branch), "(no prompt)")
}

// titleFromMessages passes over a greeting, a go-ahead or a bare command, if something more telling follows soon.
func titleFromMessages(messages []message, branch string) string {
	if len(messages) == 0 {
		return ""
	}
	telling := slices.IndexFunc(messages, func(m message) bool { return isTelling(m.Text) })
	if telling < 0 || (messages[telling].Author == byMachine && messages[0].Author != byMachine) {
		telling = 0
	}
	words := messages[telling].Text
	if own := messages[telling].own(); isTelling(own) {
		words = own
	}
	title := Headline(words)
	// A prompt that ends in a colon led up to a text that the transcript lacks, so the branch has to say more.
	lead, endsInColon := strings.CutSuffix(strings.TrimRight(title, "…. "), ":")
	if endsInColon && branch != "" {
		return lead + " (on " + text.Line(branch) + ")"
	}
	return title
}

func isTelling(words string) bool {
	const shortest = 16
	return len(words) >= shortest && !transcript.IsBareCommand(words) && !cue.IsAcknowledgement(words) &&
		Headline(words) != unnamedPlan
}

// unnamedPlan stands for a plan of which the transcript has nothing.
const unnamedPlan = "(a plan)"

// planLead is how a host hands an accepted plan to its agent.
var planLead = text.Pattern(`(?i)^(please )?implement (the following|this) plan\b[:.]?`)

// Headline is a prompt in one short line. For a plan, that is its first line that says anything.
func Headline(prompt string) string {
	const length = 160
	prompt = text.Clip(prompt, 4*length)
	if lead := planLead().FindString(prompt); lead != "" {
		prompt = planHeading(prompt[len(lead):])
	}
	return oneLine(prompt, length)
}

// planHeading passes over a heading of one word, such as "Plan" or "Context", unless nothing follows.
func planHeading(plan string) string {
	heading := unnamedPlan
	for line := range strings.Lines(plan) {
		line = strings.Trim(line, "#…[] \t\r\n")
		isOneWord := !strings.ContainsFunc(line, func(r rune) bool { return r < 'A' || r > 'z' })
		if !isOneWord {
			return line
		}
		heading = cmp.Or(line, heading)
	}
	return heading
}

var (
	selectSessionName = newQuery[string]("SELECT name FROM sessions WHERE key = :key AND project = :scope")
	setSessionName    = newStatement("UPDATE sessions SET name = :name WHERE key = :key")
)

// newNames returns the names that a host keeps beside its transcripts and the index lacks, by the sessions' keys.
func (u *update) newNames() map[int64]string {
	names := map[int64]string{}
	if u.narrow {
		return names
	}
	for id, name := range u.store.transcripts.SessionNames() {
		stored, exists := selectSessionName.find(u.Index, params{"key": keyOf(id), "scope": u.only()})
		if exists && stored != keep(name, nameLength) {
			names[keyOf(id)] = keep(name, nameLength)
		}
	}
	return names
}

func (u *update) saveNewNames() {
	names := u.newNames()
	if len(names) == 0 {
		return
	}
	u.transact(func() {
		for session, name := range names {
			setSessionName.run(u.Index, params{"key": session, "name": name})
			u.sumUp(session, afterAllRows)
		}
	})
}
