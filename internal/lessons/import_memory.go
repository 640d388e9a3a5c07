package lessons

import (
	"cmp"
	"strings"

	"mull/internal/project"
	"mull/internal/text"
)

// memoryFile is the one file in which some agents' skills keep a project's memory.
const memoryFile = ".agent/PROJECT_MEMORY.md"

var (
	datedTopic = text.Pattern(`^\[?(\d{4}-\d\d-\d\d)\]?[ :-]*`)
	numbering  = text.Pattern(`^\d+[.)] *`)
)

// memoryPages makes a lesson of each entry, and one of each section's other text.
func (r *importer) memoryPages() (pages []Page) {
	source, _ := r.read(memoryFile)
	for _, part := range splitAtHeadings(comment().ReplaceAllString(source, "")) {
		isEmpty := strings.Trim(part.body, "-*_ \n") == ""
		if isEmpty && !datedTopic().MatchString(part.title) {
			continue
		}
		page := part.memoryPage()
		folder := r.format.forOrFirst(part.role()).Folder
		pages = appendUnique(pages, page, folder+"/"+titleSlug(page.Title)+"-"+project.Hash(page.Body)[:4])
	}
	return pages
}

func (p part) memoryPage() Page {
	page := Page{Lesson: Lesson{Status: Active}}
	if p.explainsTheFile() || strings.Contains(strings.ToLower(p.section), "temporary") {
		page.Status = Temporary
	}
	title := p.title
	if match := datedTopic().FindStringSubmatch(title); match != nil {
		title = title[len(match[0]):]
		if day := Date(match[1]); !day.Time().IsZero() {
			page.Created = day
		}
	}
	title = cmp.Or(numbering().ReplaceAllString(title, ""), "Project memory")
	page.SetText(title, strings.TrimSuffix(strings.TrimSpace(p.body), "---"))
	return page
}

func (p part) role() Role {
	if strings.Contains(strings.ToLower(p.section), "lesson") {
		return Gotchas
	}
	return Decisions
}

// explainsTheFile reports whether the part is prose that stands above the sections, or above the lessons' entries.
func (p part) explainsTheFile() bool {
	if p.section == "" {
		return true
	}
	opensLessons := p.role() == Gotchas && p.title == p.section
	return opensLessons && !listMark().MatchString(strings.TrimSpace(p.body))
}
