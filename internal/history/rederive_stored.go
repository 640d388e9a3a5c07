package history

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mull/internal/history/shell"
	"mull/internal/host/transcript"
	"mull/internal/system/git"
)

// rejudgeStored applies the rules to the facts of a session whose transcript cannot be read again.
// Its tasks, outcomes and unfinished work follow when it is summed up. The output of its commands
// was never stored, so whether each one failed stays as it was judged.
func (u *update) rejudgeStored(session sessionRow) {
	messages := selectMessages.all(u.Index, params{"session": session.Key})
	signals := selectStoredSignals.all(u.Index, session)
	u.rejudgeAuthors(session, messages)
	u.rejudgeClasses(session, messages)
	u.rejudgeCorrections(session, messages, signals)
	u.rejudgeSignatures(signals)
}

// rejudgeAuthors goes by the text alone, since the marks of a message's record were not stored.
func (u *update) rejudgeAuthors(session sessionRow, messages []message) {
	for i, m := range messages {
		if m.Author != byPerson || m.Part != "" {
			continue
		}
		stored := transcript.Event{Text: m.Text, Channel: m.Channel}
		event := u.store.transcripts.CleanMessage(transcript.Agent(session.Agent), stored)
		if event.Text == "" || event.ByMachine {
			event = transcript.Event{Text: m.Text, ByMachine: true}
		}
		messages[i].wording = attribute(event)
		if messages[i].wording != m.wording {
			setAuthor.run(u.Index, messages[i])
		}
		u.saveLines(messages[i])
	}
}

var (
	selectStoredSignals = newQuery[signalRow](`
		SELECT key, session, project, kind, time, line, uuid, text, signature, reply, fix, detail
		FROM signals WHERE session = :key`)
	setClass = newStatement(`
		UPDATE messages SET class = :class WHERE (session, time, line, key) = (:session, :time, :line, :key)`)
	setSignature = newStatement("UPDATE signals SET signature = :signature WHERE key = :key")
)

func (ix *Index) rejudgeClasses(session sessionRow, messages []message) {
	// A fork may begin inside a task of its parent's.
	inTask := session.Parent != ""
	for i, m := range messages {
		continuesSomething := i == 0 && m.Class == ""
		if class := m.classify(inTask || continuesSomething); class != m.Class {
			m.Class = class
			setClass.run(ix, m)
		}
		inTask = inTask || m.Author != byMachine
	}
}

// rejudgeCorrections adds or withdraws a correction only if that is right whatever the lost part of the dialogue was.
func (ix *Index) rejudgeCorrections(session sessionRow, messages []message, signals []signalRow) {
	corrections := map[spot]signalRow{}
	var stops []signalRow
	for _, s := range signals {
		switch s.Kind {
		case Correction:
			corrections[spot{Time: s.Time, Line: s.Line}] = s
		case Interrupt, Rejection:
			stops = append(stops, s)
		}
	}
	for i, m := range messages {
		old, was := corrections[spot{Time: m.Time, Line: m.Line}]
		if was && sharesRecord(messages, i) && old.Text != m.asCorrection("", Detail{}).Text {
			continue // The correction is that of another message.
		}
		context := storedContext{isFirst: i == 0, mayFollowStop: i == 0, wasCorrection: was, reply: old.Reply}
		about := old.Detail.value
		for _, stop := range stops {
			if i > 0 && stop.Time >= messages[i-1].Time && stop.Time <= m.Time {
				context.mayFollowStop = true
			}
			if !was && stop.Time == m.Time && stop.Line == m.Line { // The message is the reason for this stop.
				about = stop.Detail.value
			}
		}

		always, ever := context.judge(m)
		switch {
		case was && !ever:
			ix.withdrawSignal(old.Key)
		case was || always:
			ix.saveCorrection(session, m, old, about)
		}
	}
}

func sharesRecord(messages []message, i int) bool {
	isBeside := func(other int) bool {
		return other >= 0 && other < len(messages) && messages[other].Line == messages[i].Line &&
			messages[other].Time == messages[i].Time
	}
	return isBeside(i-1) || isBeside(i+1)
}

// saveCorrection makes a stored message a correction. old is the signal that it has had, if any.
func (ix *Index) saveCorrection(session sessionRow, m message, old signalRow, about Detail) {
	s := m.asCorrection(old.Reply, about)
	s.Key = cmp.Or(old.Key, keyOf(string(Correction), strconv.FormatInt(m.Key, 10)))
	s.Project = session.Project
	s.UUID = m.UUID
	s.Line = m.Line
	s.Time = timeOf(m.Time)
	ix.saveSignal(session.Key, s)
}

// storedContext is what the stored facts tell of the dialogue before a message.
type storedContext struct {
	isFirst, mayFollowStop bool
	// The agent's reply is stored only with a correction.
	wasCorrection bool
	reply         string
}

// judge reports whether a message is a correction in every dialogue that fits the facts, and whether in any.
func (c storedContext) judge(m message) (always, ever bool) {
	replies := []string{"Done.", "Shall I go on?"}
	if c.wasCorrection {
		replies = []string{c.reply}
	}
	var verdicts []bool
	for _, reply := range replies {
		for _, edited := range []bool{false, true} {
			for _, stopped := range slices.Compact([]bool{false, c.mayFollowStop}) {
				dialogue := Dialogue{Begun: true, Reply: reply, Edited: edited, Stopped: stopped}
				verdicts = append(verdicts, dialogue.isCorrection(m.own(), m.Channel))
			}
		}
	}
	if c.isFirst {
		verdicts = append(verdicts, new(Dialogue).isCorrection(m.own(), m.Channel))
	}
	return !slices.Contains(verdicts, false), slices.Contains(verdicts, true)
}

// rejudgeSignatures leaves an error alone whose text was cut, since its signature was made from the whole.
func (ix *Index) rejudgeSignatures(signals []signalRow) {
	for _, s := range signals {
		hadNoDiagnostic := s.Signature == "" && strings.HasSuffix(s.Text, failedSuffix)
		if (s.Kind != Error && s.Kind != Fix) || wasCut(s.Text) || hadNoDiagnostic {
			continue
		}
		if signature := shell.Signature(s.Text); signature != s.Signature {
			s.Signature = signature
			setSignature.run(ix, s)
		}
	}
}

func wasCut(stored string) bool { return strings.HasSuffix(stored, "…") }

var (
	selectLog = newQuery[commitRow](`
		SELECT key, project, id, time, subject, body, files, rules FROM commits WHERE project = :project
		ORDER BY ` + orderOfSaving)
	selectLogSignals = newQuery[signalRow](`
		SELECT key, detail FROM signals WHERE kind = 'revert' AND project = :project AND session = 0`)
	setCommitRules = newStatement("UPDATE commits SET rules = :rules WHERE project = :project AND rules < :rules")
)

// rejudgeCommits finds the reverts among a project's stored commits again, and returns how many commits it judged.
func (ix *Index) rejudgeCommits(project string) int {
	args := params{"project": project, "rules": ix.store.rules}
	earlier := map[int64]Detail{}
	selectLogSignals.each(ix, args, func(s signalRow) { earlier[s.Key] = s.Detail.value })

	for _, c := range selectLog.all(ix, args) {
		revert, isRevert := git.Commit{ID: c.ID, Subject: c.Subject, Body: c.Body}.Revert()
		if isRevert && revert.Restores {
			ix.markRestored(project, revert)
		}
		old, was := earlier[c.Key]
		// What made it a revert may have been in the part of its message that was not stored.
		lacksEvidence := was && (wasCut(c.Subject) || wasCut(c.Body))
		switch {
		case c.Rules >= ix.store.rules || lacksEvidence:
		case isRevert && !revert.Restores:
			s := ix.revertSignal(c, revert)
			if was && revert.ID == "" && s.Undone == old.Undone {
				s.Reverts = old.Reverts // It was looked up when no later commit could be mistaken for it.
			}
			ix.saveSignal(0, s)
		case was:
			ix.withdrawSignal(c.Key)
		}
	}
	ix.noteEverything(project)
	return setCommitRules.run(ix, args)
}
