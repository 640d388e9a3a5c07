package lessons

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"mull/internal/text"
)

// Lengths are in characters.
const (
	// headingLength has room for a whole rule, whose end can turn its meaning round.
	headingLength = 500
	// titleLength is for a first paragraph that stands in for a heading.
	titleLength = 200
	// summaryLength cuts a longer text after a sentence.
	summaryLength = 500
	mostFields    = 8
)

var (
	heading  = text.Pattern(`^(#{1,6}) +(.*?)[ #]*$`)
	listMark = text.Pattern(`^(?:[-*+]|\d+[.)]) +`)
	// label starts a field, with or without emphasis: "**Rule:** …", "Root cause: …".
	label       = text.Pattern(`^[*_]*(\pL[\pL-]*(?:[ _]\pL+){0,2})[*_]*[:：][*_]*(?: +|$)`)
	comment     = text.Pattern(`(?s)<!--.*?-->`)
	endMark     = text.Pattern(`[.!?:;,…。！？]["')*]*$`)
	sentenceEnd = text.Pattern(`[.!?]["')*]*(?: |$)|[。！？]`)
)

// block is a paragraph, a field, or the first paragraph under a subheading, which then names it.
type block struct{ name, text string }

// readBody finds what a briefing needs: the title, the first paragraph and the fields.
func (p *Page) readBody() {
	page := outlineOf(p.Body)
	title := cmp.Or(page.title, p.extra.Get("title").Text)
	longest := headingLength
	blocks := page.blocks
	if title == "" && len(blocks) > 0 {
		longest = titleLength
		// The first paragraph stands in for a title. If it is too long for one, it is the summary too.
		title = strings.TrimPrefix(blocks[0].name+": "+blocks[0].text, ": ")
		if title == text.Clip(title, titleLength) {
			blocks = blocks[1:]
		}
	}
	title = text.Line(title)
	p.Title = text.Clip(title, longest)
	p.More = page.hasCode || p.Title != title
	p.Summary = ""
	p.Fields = nil
	for _, b := range blocks {
		p.addToGist(b)
	}
}

// addToGist makes a block a field or the summary, and sets More for whatever does not fit.
func (p *Page) addToGist(b block) {
	short := wholeSentences(b.text, summaryLength)
	if short != b.text {
		p.More = true
	}
	switch {
	case b.name != "" && short != "" && len(p.Fields) < mostFields:
		p.Fields = append(p.Fields, Field{Name: b.name, Text: short})
	case b.name == "" && p.Summary == "" && len(p.Fields) == 0:
		p.Summary = short
	default:
		p.More = true
	}
}

// outline is a page's prose, without its code and comments.
//
// It is read line by line, and not with goldmark, because the hooks link this package, and
// merely linking goldmark adds 0.3 ms to the 4 ms that each hook takes to start.
type outline struct {
	title   string
	blocks  []block
	hasCode bool
	// subheading names the next block, and inBlock is set while lines continue the last one.
	subheading string
	inBlock    bool
}

func outlineOf(body string) outline {
	if strings.Contains(body, "<!--") {
		body = comment().ReplaceAllString(body, "")
	}
	var o outline
	for line, fenced := range text.MarkdownLines(body) {
		line = text.Line(strings.TrimSpace(line))
		if fenced {
			o.hasCode = true
		}
		blankOrRule := strings.Trim(line, "=-*_ ") == ""
		if fenced || blankOrRule {
			o.inBlock = false
		} else if match := heading().FindStringSubmatch(line); match != nil {
			o.addHeading(match[2])
		} else {
			o.addText(line)
		}
	}
	return o
}

func (o *outline) addHeading(words string) {
	o.inBlock = false
	if o.title == "" && len(o.blocks) == 0 {
		o.title = words
		return
	}
	o.subheading = strings.Trim(words, "*_: ")
}

func (o *outline) addText(line string) {
	line = strings.TrimLeft(line, "> ")
	mark := listMark().FindString(line)
	line = line[len(mark):]
	labelled := label().FindStringSubmatch(line)
	switch {
	case labelled != nil:
		o.blocks = append(o.blocks, block{name: labelled[1], text: line[len(labelled[0]):]})
	case o.inBlock:
		o.blocks[len(o.blocks)-1].extend(line, mark != "")
	default:
		o.blocks = append(o.blocks, block{name: o.subheading, text: line})
	}
	o.subheading = ""
	o.inBlock = true
}

// extend adds a line, unless the block already has more than a summary can hold.
func (b *block) extend(line string, isListItem bool) {
	if len(b.text) > utf8.UTFMax*summaryLength {
		return
	}
	if isListItem {
		b.text = withFullStop(b.text)
	}
	b.text = strings.TrimSpace(b.text + " " + line)
}

// withFullStop ends a text with a full stop if it has no mark, so that it does not run into the next on one line.
func withFullStop(s string) string {
	if s == "" || endMark().MatchString(s) {
		return s
	}
	return s + "."
}

// wholeSentences returns as many sentences as fit, since half a rule may say the opposite of the whole.
func wholeSentences(s string, limit int) string {
	start := text.Clip(s, limit)
	if start == s {
		return s
	}
	ends := sentenceEnd().FindAllStringIndex(start, -1)
	if len(ends) == 0 {
		return ""
	}
	return strings.TrimSpace(start[:ends[len(ends)-1][1]])
}
