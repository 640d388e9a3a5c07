package recall

import (
	"path"
	"slices"
	"strings"

	"mull/internal/history/cue"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/text"
	"mull/internal/text/words"
)

// requestIn returns what a prompt asks for, in the person's words. If it asks for nothing, whyNot says why.
func requestIn(prompt host.Prompt) (wording, whyNot string) {
	switch {
	case prompt.Kind == host.Command:
		return "", "it is a command"
	case prompt.Kind == host.Notification:
		return "", "it is a notification"
	case prompt.Words == "":
		return "", "it is empty"
	case cue.IsAcknowledgement(prompt.Words):
		return "", "it is an acknowledgement"
	}
	return text.Clip(prompt.Words, transcript.MaxMessageLength), ""
}

// request is what lessons and past tasks are compared with.
type request struct {
	// keywords are sorted. subject has those that say more than "fix", "run" or "commit" do.
	keywords, subject []string
	// standsAlone is set if it can be understood without the conversation before it.
	standsAlone bool
	// paths has what looks like a file's path, in lower case, under the file's name.
	paths map[string][]string
}

func readRequest(wording string) request {
	r := request{keywords: cue.Keywords(wording), paths: pathsIn(wording)}
	for _, keyword := range r.keywords {
		if cue.NamesSubject(keyword) {
			r.subject = append(r.subject, keyword)
		}
	}
	r.standsAlone = len(r.subject) >= fewestWords && !opensWithGoAhead(wording)
	return r
}

// opensWithGoAhead recognises "yes, in a new branch", whose subject is in what the agent said before.
func opensWithGoAhead(wording string) bool {
	end := strings.IndexAny(wording, ",!，、！")
	return end > 0 && cue.IsAcknowledgement(wording[:end])
}

var pathSpelling = strings.NewReplacer(`\`, "/", "](", " ")

func pathsIn(wording string) map[string][]string {
	paths := map[string][]string{}
	for field := range strings.FieldsFuncSeq(pathSpelling.Replace(strings.ToLower(wording)), endsPath) {
		written := strings.TrimLeft(field, "([")
		written = strings.TrimRight(written, ".)]")
		name := path.Base(written)
		if written != "" && strings.Contains(name, ".") {
			paths[name] = append(paths[name], path.Clean(written))
		}
	}
	return paths
}

// endsPath takes text in lower case. Brackets are part of the names of some web frameworks' folders.
func endsPath(r rune) bool {
	isLetterOrDigit := (r >= 'a' && r <= 'z') || (r >= '0' && r <= '9')
	return !isLetterOrDigit && !strings.ContainsRune("/._-()[]", r)
}

// hasNameOf reports whether the request has a file's name, in whatever folder.
func (r request) hasNameOf(file string) bool { return r.paths[strings.ToLower(path.Base(file))] != nil }

// named returns those of some files that the request names. A path that fits several of them names none.
func (r request) named(files []string) []string {
	var named []string
	for _, spellings := range r.paths {
		for _, written := range spellings {
			if fitting := filesFitting(written, files); len(fitting) == 1 {
				named = append(named, fitting[0])
			}
		}
	}
	slices.Sort(named)
	return slices.Compact(named)
}

// filesFitting takes a whole path, the end of one, or one with more folders in front.
func filesFitting(written string, files []string) []string {
	var fitting []string
	for _, file := range files {
		lower := strings.ToLower(file)
		if lower == written {
			return []string{file}
		}
		if strings.HasSuffix(lower, "/"+written) || strings.HasSuffix(written, "/"+lower) {
			fitting = append(fitting, file)
		}
	}
	return fitting
}

// countShared counts those of some sorted keywords that the request has too.
func (r request) countShared(keywords []string) int { return words.Shared(r.keywords, keywords) }
