package lessons

import (
	"cmp"
	"slices"
	"strings"

	"mull/internal/project"
	"mull/internal/text"
)

// memoryFile is the one file in which some agents' skills keep a project's memory.
const memoryFile = ".agent/PROJECT_MEMORY.md"

var (
	datedTopic = text.Pattern(`^\[?(\d{4}-\d\d-\d\d)\]?[ :-]*`)
	numbering  = text.Pattern(`^\d+[.)] *`)
	// kindHeading says only what kind of entries follow, which a lesson's section and status say too.
	kindHeading = text.Pattern(`(?i)^(?:\d+[.)] *)?(?:temporary +)?lessons(?: +learn(?:ed|t))?(?: *\((?:evolution area|needs repetition)\))?$`)
)

// memoryPages makes a lesson of each entry, and one of each section's other text.
func (r *importer) memoryPages() (pages []Page) {
	source, _ := r.read(memoryFile)
	for _, part := range splitAtHeadings(comment().ReplaceAllString(source, "")) {
		isEmpty := strings.Trim(part.body, "-*_ \n") == ""
		if isEmpty && !part.isAllInItsHeading() {
			continue
		}
		page := part.memoryPage()
		folder := r.format.forOrFirst(part.role()).Folder
		pages = appendUnique(pages, page, folder+"/"+titleSlug(page.Title)+"-"+project.Hash(page.Body)[:4])
	}
	return pages
}

// own returns the part's own heading, and those above it.
func (p part) own() (title string, above []string) {
	last := len(p.headings) - 1
	if last < 0 {
		return "", nil
	}
	return p.headings[last], p.headings[:last]
}

// isAllInItsHeading tells an entry that needs no text, such as "Never run npm here", from a section that is still empty.
func (p part) isAllInItsHeading() bool {
	const fewestWords = 3
	title, above := p.own()
	isStatement := len(above) > 0 && len(strings.Fields(title)) >= fewestWords
	return !p.hasParts && (isStatement || datedTopic().MatchString(title))
}

func (p part) memoryPage() Page {
	page := Page{Lesson: Lesson{Status: Active}}
	if p.explainsTheFile() || p.isInSection("temporary") {
		page.Status = Temporary
	}
	title, above := p.own()
	if match := datedTopic().FindStringSubmatch(title); match != nil {
		title = title[len(match[0]):]
		if day := Date(match[1]); !day.Time().IsZero() {
			page.Created = day
		}
	}
	title = cmp.Or(numbering().ReplaceAllString(title, ""), "Project memory")
	topics := slices.DeleteFunc(slices.Clone(above), kindHeading().MatchString)
	page.SetText(titleUnder(topics, title), strings.TrimSuffix(strings.TrimSpace(p.body), "---"))
	return page
}

// isInSection looks for a word in the headings of the sections, which an entry's own is not.
func (p part) isInSection(word string) bool {
	_, sections := p.own()
	if len(sections) == 0 {
		sections = p.headings
	}
	return strings.Contains(strings.ToLower(strings.Join(sections, " ")), word)
}

func (p part) role() Role {
	if p.isInSection("lesson") {
		return Gotchas
	}
	return Decisions
}

// explainsTheFile reports whether the part is prose that stands above the sections, or above the lessons' entries.
func (p part) explainsTheFile() bool {
	opensLessons := p.role() == Gotchas && len(p.headings) == 1
	return len(p.headings) == 0 || opensLessons && !listMark().MatchString(strings.TrimSpace(p.body))
}
